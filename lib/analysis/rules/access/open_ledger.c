/* Anyone can credit an account with an amount of their choice, for nothing, or debit an account
 * that is not theirs: an open mint, burn or transferFrom. */
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/authority.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/toll.h"
#include "analysis/security/window.h"
#include "analysis/standards/calls.h"

/* The debit, by an account's own leave, that shows a slot to hold something of worth. */
static const struct step *spending_of(const struct step *write)
{
    FOR_EACH (const struct step, other, write->place->slot->writes)
        if (other->entry != write->entry && write_debits(other) && keyed_by_address(other->place) &&
            (keyed_by(other->place, FROM_CALLER) || step_depends_on_caller(other)))
            return other;
    return NULL;
}

/* A new NFT has no former holder to debit, but the code that it shares with transfers allows for
 * one. */
static bool gives_up(const struct step *write, const struct step *credit)
{
    if (write_debits(write))
        return write->place->slot != credit->place->slot || keyed_by(write->place, FROM_SENDER) ||
               credit->value->taint != FROM_STATE;
    return g_str_equal(write->place->slot->type, "bool") && !write_is_locking(write) &&
           entry_relies_on_slot(write->entry, write->place->slot);
}

/* Something is given up for the credit, here or in another contract, or a claim is marked as met.
 */
static bool pays_for(const struct step *step, const void *credit)
{
    return step->kind == STEP_WRITE
               ? gives_up(step, credit)
               : step_deals_elsewhere(step) && !call_is(step->call, ROLE_RECEIVER_HOOK);
}

static bool is_exchange(const struct step *credit)
{
    FOR_EACH_STEP (write, STEP_WRITE, credit->entry)
        if (slot_is_transient(write->place->slot) && keyed_by(write->place, FROM_CALLER) &&
            !write_only_paces(write))
            return true; /* a debt, to be settled before the transaction ends */
    return barrier_of(credit, pays_for, NULL, credit) || step_depends_on_caller(credit);
}

/* A fixed gift to the caller, or in a contract that no one runs, is taken to be meant. */
static bool mints(const struct step *write, const struct value *amount)
{
    if (keyed_by(write->place, FROM_CALLER) && named_account(write->place))
        return false; /* an allowance */
    return !is_exchange(write) &&
           (caller_picks(amount) || (!amount->taint && named_account(write->place) &&
                                     contract_has_admin(write->entry->contract)));
}

/* As in allowance[msg.sender][owner], where the two are the wrong way round. */
static bool is_granted_by_caller(const struct value *state, const void *victim)
{
    if (state->kind != VALUE_STATE || state->count != 2 || !value_is_caller(state->operands[0]) ||
        !value_same(state->operands[1], victim))
        return false;
    FOR_EACH (const struct step, write, state->slot->writes)
        if (write->place->count == 2 && value_is_caller(write->place->operands[0]) &&
            caller_picks(write->value))
            return true;
    return false;
}

static bool burns(const struct step *write, const struct value *amount)
{
    const struct value *victim = named_account(write->place);

    if (!victim)
        return caller_picks(amount) && !keyed_by(write->place, FROM_SENDER) &&
               step_is_free(write) && !step_depends_on_caller(write) &&
               !step_goes_with_dealings(write);
    if (keyed_by(write->place, FROM_CALLER) || amount->kind == VALUE_CONSTANT ||
        (amount->taint && !(amount->taint & FROM_ARGUMENT)))
        return false;
    return entry_relies_on(write->entry, is_granted_by_caller, victim) ||
           (write->access == ACCESS_ANYONE && !step_depends_on_caller(write) &&
            !step_weighs(write, victim));
}

void rule_open_ledger(struct audit *audit, const struct entry *entry)
{
    struct tally tally;

    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        if (!outsider_can_reach(write) || write->once || !write->place->count ||
            !write_tallies(write, &tally))
            continue;

        const struct step *spending = spending_of(write);
        if (!spending || (tally.adds ? !step_is_free(write) || !mints(write, tally.amount)
                                     : !burns(write, tally.amount) || step_is_earned(write)))
            continue;

        const char *state = write->place->slot->name;
        cJSON *finding = audit_report(
            audit, tally.adds ? "open-mint" : "open-burn", write, step_entry_site(write),
            tally.adds ? "%s lets anyone increase `%s` without paying anything for it."
                       : "%s lets anyone take any amount out of another account's `%s`.",
            entry->name, state);
        audit_evidence(finding, write, "`%s` is changed without any authorization", state);
        audit_evidence(finding, spending, "%s treats that value as a balance that can be spent",
                       spending->entry->name);
    }
}
