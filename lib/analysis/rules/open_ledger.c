/* Anyone can credit an account with an amount of their choice, for nothing, or debit an account
 * that is not theirs: an open mint, burn or transferFrom. */
#include "analysis/authority.h"
#include "analysis/effects.h"
#include "analysis/rule.h"
#include "analysis/search.h"

/* The debit of the caller's own account that shows a slot to hold something of worth. */
static const struct step *spending_of(const struct step *write)
{
    struct tally tally;

    FOR_EACH (const struct step, other, write->place->slot->writes)
        if (other->entry != write->entry && other->place->count == 1 &&
            value_is_caller(other->place->operands[0]) && write_tallies(other, &tally) &&
            !tally.adds)
            return other;
    return NULL;
}

static bool is_callers(const struct value *value, const void *unused)
{
    (void)unused;
    return (value->kind == VALUE_STATE || value->kind == VALUE_REPLY) &&
           keyed_by(value, FROM_CALLER);
}

/* Something is given up for the credit, here or in another contract. */
static bool is_exchange(const struct entry *entry)
{
    struct tally tally;

    FOR_EACH (const struct step, step, entry->steps)
        if (step->kind == STEP_WRITE ? !write_tallies(step, &tally) || !tally.adds
                                     : step_is_effect(step))
            return true;
    return false;
}

static bool involves_caller(const struct claim *claim, const void *unused)
{
    (void)unused;
    return (claim->left->origins | claim->right->origins) & FROM_CALLER && claim->relation == EQUAL;
}

void rule_open_ledger(struct audit *audit, const struct entry *entry)
{
    struct tally tally;

    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        if (write->access != ACCESS_ANYONE || write->once || write->place->count != 1 ||
            !write_tallies(write, &tally) || value_plain(tally.amount)->kind != VALUE_ARGUMENT)
            continue;

        const struct value *account = value_plain(write->place->operands[0]);
        const struct step *spending = spending_of(write);
        if (!spending || step_is_earned(write))
            continue;
        if (tally.adds
                ? is_exchange(entry) || !(account->origins & FROM_SENDER)
                : account->kind != VALUE_ARGUMENT || entry_relies_on(entry, is_callers, NULL) ||
                      entry_comparing(entry, involves_caller, NULL))
            continue;

        const char *state = write->place->slot->name;
        cJSON *finding = audit_report(
            audit, tally.adds ? "open-mint" : "open-burn", write, step_entry_site(write),
            tally.adds ? "%s lets anyone add any amount to `%s`, and takes nothing for it."
                       : "%s lets anyone take any amount out of another account's `%s`.",
            entry->name, state);
        audit_evidence(finding, write, "`%s` is changed, with no check of the caller", state);
        audit_evidence(finding, spending, "it is what %s spends", spending->entry->name);
    }
}
