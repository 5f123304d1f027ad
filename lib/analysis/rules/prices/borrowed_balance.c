/* Votes, rewards or power granted for the tokens that the caller holds at this instant, which can
 * be borrowed for one transaction. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

/* In a token, what its own balanceOf returns for the caller. */
static bool reads_own_ledger(const struct step *read)
{
    if (read->place->count != 1 || !value_is_caller(read->place->operands[0]) ||
        entry_writing(read->entry, read->place->slot))
        return false;
    FOR_EACH (const struct step, other, read->place->slot->reads)
        if (entry_is(other->entry, ROLE_BALANCE))
            return true;
    return name_has_role(read->place->slot->root->name, ROLE_BALANCE);
}

/* The caller, or an account that they name and that the call pays. */
static bool is_claimant(const struct value *account, const struct entry *entry)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (account && account->kind == VALUE_ARGUMENT && step_pays(step, &payment) &&
            !payment.from && value_same(payment.to, account))
            return true;
    return value_is_caller(account);
}

static bool weighs_caller(const struct step *step)
{
    const struct call *call = step->call;
    const struct value *account = call_marked(call, ROLE_VOTES, MARK_ACCOUNT);
    const struct value *block = call_marked(call, ROLE_VOTES, MARK_BLOCK);

    return account && call->replies->len == 1 && is_claimant(value_plain(account), step->entry) &&
           (!block || value_is(value_plain(block), OP_BLOCK_NUMBER));
}

/* Tokens that this call takes, burns or sends are not merely shown. */
static bool moves_token(const struct step *weighing)
{
    FOR_EACH_STEP (step, STEP_CALL, weighing->entry)
        if (step != weighing && !step->call->is_view &&
            value_alike(value_plain(step->call->receiver), value_plain(weighing->call->receiver)) &&
            !call_is(step->call, ROLE_MINT) && !call_is(step->call, ROLE_BALANCE) &&
            !call_is(step->call, ROLE_SUPPLY))
            return true;
    return false;
}

static bool is_supply(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_replies_to(value, ROLE_SUPPLY);
}

static bool demands_share(const struct predicate *predicate, const void *weight)
{
    const struct value *bar = predicate->left;

    return predicate->relation >= BELOW && value_contains(predicate->right, weight) &&
           (value_find(bar, is_supply, NULL) || value_find(predicate->right, is_supply, NULL) ||
            (value_is_at_least(bar, 1e20)));
}

static bool moves_with_tokens(const struct slot *slot)
{
    FOR_EACH (const struct step, write, slot->writes)
        if (entry_is(write->entry, ROLE_ERC20_TRANSFER))
            return true;
    return false;
}

static bool is_correction(const struct value *value, const void *ledger)
{
    return value->kind == VALUE_STATE && value->count > 0 && value->slot != ledger &&
           moves_with_tokens(value->slot);
}

/* A dividend token corrects each holder's claim on every transfer, and is safe. */
static bool pays_for_holding(const struct step *step, const struct value *weight)
{
    struct payment payment;

    return step_pays(step, &payment) && !payment.from && moves_with_tokens(weight->slot) &&
           value_contains(payment.amount, weight) &&
           !value_find(payment.amount, is_correction, weight->slot);
}

/* A count that is not the caller's own account, and that does not follow the tokens when they
 * move, as delegated votes do. */
static bool is_tally(const struct step *write, const struct value *weight)
{
    const struct value *sum = value_formula(write->value);

    for (unsigned i = 0; i < write->place->count; i++)
        if (value_is_caller(write->place->operands[i]))
            return false;
    if (moves_with_tokens(write->place->slot))
        return false;
    return value_is_binary(sum, OP_ADD) && value_same(value_plain(sum->operands[1]), weight);
}

static const char *grant_at(const struct step *step, const struct value *weight)
{
    struct payment payment;

    if (step->kind == STEP_WRITE && value_is_binary(value_formula(step->value), OP_ADD) &&
        value_contains(step->value, weight))
        return "that balance is added to a running total, such as a count of votes";
    if (step->kind == STEP_WRITE && value_same(value_plain(step->value), weight) &&
        step->place->count > 0 && !entry_calling(step->entry, ROLE_TRANSFER))
        return "that balance is stored, and still counts after the loan is repaid";
    if (step->kind == STEP_CALL && step_pays(step, &payment) && !payment.from &&
        value_contains(payment.amount, weight))
        return "that balance decides how much is paid";
    if (value_contains(call_marked(step->call, ROLE_MINT, MARK_AMOUNT), weight))
        return "that balance decides how much is minted";
    if (step->kind == STEP_CHECK && step->required && check_mentions(step, demands_share, weight))
        return "that balance passes this check for a large holding";
    return NULL;
}

static void report(struct audit *audit, const struct step *weighing, const struct step *step,
                   const char *grant)
{
    cJSON *finding = audit_report(audit, "borrowed-balance", weighing, NULL,
                                  "%s counts the tokens that its caller holds at this instant. An "
                                  "attacker can borrow them for the one call.",
                                  step->entry->name);

    audit_evidence(finding, weighing, "the balance that is read here includes the borrowed tokens");
    audit_evidence(finding, step, "%s", grant);
}

void rule_borrowed_balance(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (weighing, STEP_CALL, entry) {
        if (!outsider_can_reach(weighing) || !weighs_caller(weighing) || moves_token(weighing) ||
            !entry_effect(entry))
            continue;

        FOR_EACH (const struct step, step, entry->steps) {
            const char *grant = grant_at(step, weighing->call->replies->pdata[0]);
            if (grant)
                report(audit, weighing, step, grant);
        }
    }
    FOR_EACH_STEP (read, STEP_READ, entry) {
        if (!outsider_can_reach(read) || !reads_own_ledger(read))
            continue;
        FOR_EACH_STEP (write, STEP_WRITE, entry)
            if (write->place->count > 0 && is_tally(write, read->value))
                report(audit, read, write,
                       "that balance is added to a running total, such as a count of votes");
        FOR_EACH_STEP (step, STEP_CALL, entry)
            if (pays_for_holding(step, read->value))
                report(audit, read, step, "that balance decides how much is paid");
    }
}
