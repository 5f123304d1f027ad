/* While an outsider has control, one part of a ratio has been updated and the other has not. A view
 * that no lock shuts then gives a false price to any protocol that the outsider makes ask. */
#include "analysis/effects.h"
#include "analysis/reentry.h"
#include "analysis/rule.h"

/* The write to a value's state that comes on one side of the call, or NULL. */
static const struct step *write_beside(const struct value *value, const struct step *call,
                                       bool after)
{
    if (value->kind != VALUE_STATE || value->slot->is_unknown)
        return NULL;
    FOR_EACH (const struct step, write, value->slot->writes)
        if ((write->index > call->index) == after &&
            (after ? step_reaches(call, write) : step_reaches(write, call)))
            return write;
    return NULL;
}

static bool is_behind(const struct value *value, const void *call)
{
    struct payment payment;

    if (!is_own_balance(value))
        return write_beside(value, call, true) != NULL;
    FOR_EACH_STEP (later, STEP_CALL, ((const struct step *)call)->entry)
        if (later != call && step_reaches(call, later) && step_pays(later, &payment) &&
            value->kind == VALUE_REPLY && value_alike(payment.token, value->operands[0]))
            return true;
    return false;
}

static bool is_ahead(const struct value *value, const void *call)
{
    struct payment payment;

    if (is_behind(value, call))
        return false;
    return is_own_balance(value) ? step_pays(call, &payment)
                                 : write_beside(value, call, false) != NULL;
}

static bool is_skewed(const struct value *value, const void *call)
{
    return value_is(value, "/") && value_find(value, is_behind, call) &&
           value_find(value, is_ahead, call);
}

void rule_reentrancy_read_only(struct audit *audit, const struct entry *entry)
{
    if (!entry_is_callable(entry))
        return;
    FOR_EACH_STEP (call, STEP_CALL, entry) {
        if (!outsider_can_reach(call) || step_runner(call) != RUNS_OUTSIDER)
            continue;

        g_autoptr(Window) window = window_new(call, ACCESS_UNKNOWN);
        FOR_EACH (const struct entry, view, entry->contract->entries) {
            if (!entry_is_callable(view) || !(view->function->traits & IS_VIEW))
                continue;

            const struct value *ratio = entry_relies_on(view, is_skewed, call);
            if (!ratio || window_shuts(window, ratio->step))
                continue;

            const struct step *write = write_beside(value_find(ratio, is_behind, call), call, true);
            const struct node *site = write ? step_site_with(call, write) : step_entry_site(call);
            cJSON *finding = audit_report(
                audit, "reentrancy-read-only", call, site,
                "While `%s` runs an outsider's code, %s divides updated state by state that is "
                "not, or the reverse. Any protocol that asks it then gets a false answer.",
                node_text(site), view->name);
            audit_evidence(finding, call, "control passes to the attacker");
            audit_evidence(finding, ratio->step, "%s answers from half-updated state", view->name);
            audit_evidence(finding, write, "only now is the rest updated");
        }
    }
}
