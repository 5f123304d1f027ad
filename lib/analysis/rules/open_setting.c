/* Anyone can replace a setting on which other users' money depends: a price, a fee, a recipient,
 * the address of a token or an oracle, or a switch that is otherwise the administrator's. */
#include "analysis/authority.h"
#include "analysis/effects.h"
#include "analysis/rule.h"

static bool prices_a_payment(const struct claim *claim, const void *slot)
{
    return (claim->left->origins | claim->right->origins) & FROM_PAYMENT &&
           (value_reading(claim->left, slot) || value_reading(claim->right, slot));
}

static bool moves_money_by(const struct step *step, const struct slot *slot)
{
    struct payment payment;
    struct tally tally;

    if (step->kind == STEP_CHECK)
        return check_mentions(step, prices_a_payment, slot);
    if (step->kind == STEP_WRITE)
        return write_tallies(step, &tally) && keyed_by(step->place, FROM_SENDER) &&
               value_reading(tally.amount, slot);
    if (step_pays(step, &payment) &&
        (value_reading(payment.to, slot) || value_reading(payment.amount, slot)))
        return true;
    return step->call && value_reading(step->call->receiver, slot) &&
           (step->call->kind == CALL_DELEGATE || step_pays(step, &payment) ||
            (step->call->replies->len && ((struct value *)step->call->replies->pdata[0])->matters));
}

static const struct step *dependent_step(const struct step *write)
{
    const struct slot *slot = write->place->slot;

    FOR_EACH (const struct entry, entry, write->entry->contract->entries)
        if (entry != write->entry && entry_is_callable(entry) && entry_relies_on_slot(entry, slot))
            FOR_EACH (const struct step, step, entry->steps)
                if (moves_money_by(step, slot))
                    return step;
    return NULL;
}

/* The administrator's write that turns a switch the other way, if all other writes are theirs. */
static const struct step *overruled_step(const struct step *write)
{
    const struct step *opposite = NULL;

    if (write->place->count || !g_str_equal(write->place->slot->type, "bool"))
        return NULL;
    FOR_EACH (const struct step, other, write->place->slot->writes) {
        if (other->entry == write->entry
                ? other != write
                : outsider_can_reach(other) && !other->gate && !other->once)
            return NULL;
        if (other->entry->kind == ENTRY_EXTERNAL && other->gate &&
            !value_alike(other->value, write->value))
            opposite = other;
    }
    return opposite;
}

/* A setter does nothing for its caller, and nothing on the strength of what it replaces. */
static bool is_plain_setter(const struct entry *entry)
{
    struct tally tally;

    FOR_EACH (const struct step, step, entry->steps)
        if (step->kind == STEP_WRITE &&
            (keyed_by(step->place, FROM_CALLER) ||
             (step->place->count &&
              (step->value->origins & FROM_CALLER || write_tallies(step, &tally) ||
               keyed_by(step->place, FROM_STATE) ||
               entry_relies_on_slot(entry, step->place->slot->root)))))
            return false;
    return !entry_is_paid(entry);
}

static bool waits(const struct claim *claim, const void *unused)
{
    (void)unused;
    return (claim->left->origins | claim->right->origins) & (FROM_TIME | FROM_HEIGHT);
}

void rule_open_setting(struct audit *audit, const struct entry *entry)
{
    if (!entry_is_callable(entry) || !is_plain_setter(entry))
        return;
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        if (write->access != ACCESS_ANYONE || write->once || write->place->slot->is_unknown ||
            (write->place->count && !contract_has_admin(entry->contract)))
            continue;

        bool is_chosen = write->value->origins && !(write->value->origins & ~FROM_SENDER);
        const struct step *harmed = is_chosen ? dependent_step(write) : NULL;
        const struct step *overruled = harmed ? NULL : overruled_step(write);
        if (harmed ? step_is_earned(write) || write_appoints(write)
                   : !overruled || guard_of(write, waits, NULL))
            continue;

        const char *state = write->place->slot->name;
        cJSON *finding = audit_report(
            audit, "open-setting", write, step_entry_site(write),
            harmed ? "%s lets anyone replace `%s`, which governs funds in %s."
                   : "%s lets anyone switch `%s`, although %s checks its caller to do so.",
            entry->name, state, (harmed ? harmed : overruled)->entry->name);
        audit_evidence(finding, write, "`%s` is replaced, with no check of the caller", state);
        audit_evidence(finding, harmed, "funds then move by the attacker's value");
        audit_evidence(finding, overruled, "which undoes this restricted write");
        return;
    }
}
