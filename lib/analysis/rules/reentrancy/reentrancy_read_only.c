/* While an outsider has control, one part of a ratio has been updated and the other has not. A view
 * that no lock shuts then gives a false price to any protocol that the outsider makes ask. Where
 * another audited contract is seen to ask, any answer that is out of date will do. */
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/callees.h"
#include "analysis/program/callers.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/security/pending.h"
#include "analysis/security/window.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/payments.h"

/* The write to a value's state that comes on one side of the call, or NULL. */
static const struct step *write_beside(const struct value *value, const struct step *call,
                                       bool after)
{
    if (value->kind != VALUE_STATE || value->slot->is_unknown)
        return NULL;
    FOR_EACH (const struct step, write, value->slot->writes)
        if ((write->index > call->index) == after &&
            (after ? write_is_pending(write, call) : step_reaches(write, call)))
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
    return value_is(value, OP_DIV) && value_find(value, is_behind, call) &&
           value_find(value, is_ahead, call);
}

static void report(struct audit *audit, const struct step *call, const struct step *write,
                   const struct node *view, const struct node *asker)
{
    const struct node *site = write ? step_site_with(call, write) : step_entry_site(call);
    cJSON *finding = audit_report(
        audit, "reentrancy-read-only", call, site,
        "While `%s` runs an outsider's code, %s computes its result from state that is not fully "
        "updated, and no lock protects it. The attacker can make %s act on that wrong result.",
        node_text(site), view->name,
        asker ? node_within(asker, NODE_CONTRACT)->name : "any protocol that relies on it");

    audit_evidence(finding, call, "control passes to the attacker");
    audit_evidence_at(finding, asker,
                      "the attacker calls this code, which reads the view function");
    audit_evidence_at(
        finding, view,
        "the view function returns a wrong value, because the state is only partly updated");
    audit_evidence(finding, write, "only now is the rest of the state updated");
}

/* The entry has acted on the old state, or has already paid out or booked the other half. */
static bool is_under_way(const struct step *call, const struct step *write)
{
    struct payment payment;

    if (!write || read_awaiting(write, call))
        return true;
    if (!write_tallies(write, &(struct tally){0}) || write->place->count)
        return false;
    FOR_EACH_STEP (earlier, STEP_WRITE, call->entry)
        if (step_reaches(earlier, call) && !write_is_locking(earlier))
            return true;
    return step_pays_out(call, &payment);
}

static void check_view(struct audit *audit, const struct step *call, const struct entry *view)
{
    const struct value *ratio = entry_relies_on(view, is_skewed, call);
    const struct value *old =
        ratio ? value_find(ratio, is_behind, call) : entry_relies_on(view, is_behind, call);
    const struct node *asker = old && is_under_way(call, write_beside(old, call, true))
                                   ? asker_of(view->contract, view->function)
                                   : NULL;

    if (!old || (!ratio && !asker))
        return;

    g_autoptr(Window) window = window_new(call, ACCESS_UNKNOWN);
    if (!window_shuts(window, old->step))
        report(audit, call, write_beside(old, call, true), view->function, asker);
}

static void check_getter(struct audit *audit, const struct step *call, const struct step *write)
{
    const struct node *variable = write->place->slot->variable, *asker = NULL;

    if (variable && variable->traits & IS_EXPOSED && write->index > call->index &&
        write_is_pending(write, call) && is_under_way(call, write) &&
        (asker = asker_of(call->entry->contract, variable)))
        report(audit, call, write, variable, asker);
}

void rule_reentrancy_read_only(struct audit *audit, const struct entry *entry)
{
    if (!entry_is_callable(entry))
        return;
    FOR_EACH_STEP (call, STEP_CALL, entry) {
        if (!outsider_can_reach(call) || step_runner(call) != RUNS_OUTSIDER)
            continue;
        FOR_EACH (const struct entry, view, entry->contract->entries)
            if (entry_is_callable(view) && view->function->traits & IS_VIEW)
                check_view(audit, call, view);
        FOR_EACH_STEP (write, STEP_WRITE, entry)
            check_getter(audit, call, write);
    }
}
