/* A setter that replaces an address, and leaves behind what belongs with the old one: an approval,
 * or the users' funds. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/call.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/state/deployment.h"
#include "analysis/security/state/settings.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

/* Whether the address is read from the slot, or is what this entry stores there. */
static bool is_kept_in(const struct value *address, const struct slot *slot)
{
    address = value_plain(address);
    if (!address)
        return false;
    FOR_EACH (const struct step, write, slot->writes)
        if (address->step && write->entry == address->step->entry &&
            value_same(value_plain(write->value), address))
            return true;
    return address->kind == VALUE_STATE && address->slot == slot;
}

static bool runs_at_setup(const struct step *step)
{
    return step->entry->kind == ENTRY_CONSTRUCTOR || step->once;
}

/* The approval of that spender, if it is given at the start and can never be given again. */
static const struct step *only_approval(const struct contract *contract, const struct slot *slot)
{
    const struct step *found = NULL;

    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH_STEP (step, STEP_CALL, entry) {
            const struct value *spender = call_marked(step->call, ROLE_APPROVAL, MARK_TO);
            bool is_ours = is_kept_in(spender, slot);

            if (spender && !runs_at_setup(step) && (is_ours || spender->taint == FROM_ARGUMENT))
                return NULL;
            if (is_ours)
                found = step;
        }
    return found;
}

static void check_approval(struct audit *audit, const struct step *write)
{
    const struct slot *slot = write->place->slot;
    const struct step *approval = only_approval(write->entry->contract, slot);

    if (!approval)
        return;

    cJSON *finding = audit_report(audit, "stale-approval", write, NULL,
                                  "%s replaces `%s` and leaves the approval with the old address. "
                                  "The new one can take no tokens, and the old one still can.",
                                  write->entry->name, slot->name);
    audit_evidence(finding, approval, "the approval is given once, at the start");
    audit_evidence(finding, write, "the spender changes, and the approval does not");
}

static bool tallies(const struct entry *entry, const struct value *amount, bool adds)
{
    struct tally tally;

    FOR_EACH_STEP (write, STEP_WRITE, entry)
        if (write->place->count && write_tallies(write, &tally) && tally.adds == adds &&
            (value_contains(tally.amount, amount) || value_contains(amount, tally.amount)))
            return true;
    return false;
}

/* A user's deposit of the token in that slot, or their withdrawal of it. */
static bool moves_deposit(const struct step *step, const struct slot *slot, bool inward)
{
    struct payment payment;

    return outsider_can_reach(step) && step_pays(step, &payment) &&
           (payment.from != NULL) == inward && is_kept_in(payment.token, slot) &&
           (!inward || value_is(value_plain(payment.to), OP_THIS)) &&
           tallies(step->entry, value_plain(payment.amount), inward);
}

static bool hands_over(const struct step *step, const struct slot *slot, const struct value *amount)
{
    const struct call *call = step->call;
    enum role role = call_is(call, ROLE_APPROVAL) ? ROLE_APPROVAL : ROLE_TRANSFER;

    return is_kept_in(call_marked(call, role, MARK_TO), slot) &&
           value_same(call_marked(call, role, MARK_AMOUNT), amount);
}

/* A strategy of any interface is given tokens and told their amount, in a call that pays the user
 * nothing. It is asked for an amount in one that takes nothing and then pays them. */
static bool moves_to_strategy(const struct step *step, const struct slot *slot, bool inward)
{
    const struct call *call = step->call;
    const struct value *amount = call->arguments->len == 1 ? call_argument(call, 0) : NULL;

    if (!amount || !type_bits(amount->type) || call->is_view || !is_kept_in(call->receiver, slot))
        return false;
    FOR_EACH_STEP (other, STEP_CALL, step->entry)
        if (hands_over(other, slot, amount))
            return inward && !payout_after(step);
    return !inward && outsider_can_reach(step) && !entry_is_paid(step->entry) && payout_after(step);
}

/* A deposit of this contract's in the vault in that slot, or its withdrawal. */
static bool moves_investment(const struct step *step, const struct slot *slot, bool inward)
{
    const struct call *call = step->call;

    if (!call_is(call, ROLE_VAULT_TRADE) || !is_kept_in(call->receiver, slot))
        return false;
    return call_is(call, ROLE_VAULT_EXIT)
               ? !inward && value_is(call_marked(call, ROLE_VAULT_EXIT, MARK_FROM), OP_THIS)
               : inward && value_is(call_marked(call, ROLE_VAULT_TRADE, MARK_TO), OP_THIS);
}

static const struct step *move_of_funds(const struct slot *slot, bool inward)
{
    FOR_EACH (const struct step, read, slot->reads)
        FOR_EACH_STEP (step, STEP_CALL, read->entry)
            if (moves_deposit(step, slot, inward) || moves_investment(step, slot, inward) ||
                moves_to_strategy(step, slot, inward))
                return step;
    return NULL;
}

/* A test of some number, such as that nothing is held; or of the new address against the old. */
static bool is_precondition(const struct predicate *predicate, const void *slot)
{
    const unsigned held = FROM_STATE | FROM_REPLY | FROM_BALANCE;
    const struct value *sides[] = {predicate->left, predicate->right};

    for (int i = 0; i < 2; i++)
        if (predicate->check->required && sides[i]->taint & held &&
            !(sides[!i]->taint & FROM_TIME) &&
            (type_bits(sides[i]->type) ||
             (predicate->relation == EQUAL && value_reading(sides[i], slot))))
            return true;
    return false;
}

static void check_funds(struct audit *audit, const struct step *write)
{
    const struct slot *slot = write->place->slot;
    const struct step *in =
        entry_comparing(write->entry, is_precondition, slot) ? NULL : move_of_funds(slot, true);
    const struct step *out = in ? move_of_funds(slot, false) : NULL;

    if (!out)
        return;

    cJSON *finding = audit_report(audit, "stranded-deposits", write, NULL,
                                  "%s replaces `%s` whatever is held there. The books stay as they "
                                  "are, and what was deposited can no longer be withdrawn.",
                                  write->entry->name, slot->name);
    audit_evidence(finding, in, "funds go in by the old address");
    audit_evidence(finding, write, "the address changes, and the funds do not move");
    audit_evidence(finding, out, "they are asked of the new address");
}

static bool only_stores(const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (!step->call->is_view && !step->call->is_static)
            return false;
    return !entry->is_opaque;
}

static bool finds_unset(const struct predicate *predicate, const void *place)
{
    return predicate->relation == EQUAL && value_alike(value_plain(predicate->left), place) &&
           value_is_number(value_plain(predicate->right), 0);
}

void rule_replaced_address(struct audit *audit, const struct entry *entry)
{
    if (!entry_transacts(entry) || !only_stores(entry))
        return;
    FOR_EACH_STEP (write, STEP_WRITE, entry)
        if (!write->place->count && type_is_address(write->place->slot->type) && write->gate &&
            !outsider_can_reach(write) && write_is_setting(write) && !write_sets_up(write) &&
            !guard_before(write, finds_unset, write->place)) {
            check_approval(audit, write);
            check_funds(audit, write);
        }
}
