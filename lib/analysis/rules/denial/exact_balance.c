/* Anyone can raise a contract's balance unasked, by a token transfer or a selfdestruct. An entry
 * that requires the balance to be no more than its own books then fails for good. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/guard.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/effects.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/payments.h"

static bool is_balance(const struct value *value, const void *unused)
{
    (void)unused;
    return is_own_balance(value);
}

/* That of this contract, or of one that it has been given, such as a strategy that is to go. */
static bool is_open_to_gifts(const struct value *value)
{
    const struct value *holder = balance_holder(value);

    return is_own_balance(value) ||
           (value_replies_to(value, ROLE_BALANCE) && holder && holder->kind == VALUE_STATE &&
            holder->slot->writers > ACCESS_MEMBER);
}

/* Where funds come in, a ceiling is a cap on deposits, which a gift reaches no sooner. */
static bool has_ceiling(const struct predicate *predicate)
{
    return predicate->relation >= BELOW && predicate->right->taint & FROM_STATE &&
           value_plain(predicate->right)->kind == VALUE_STATE &&
           value_plain(predicate->right)->slot->writers <= ACCESS_MEMBER &&
           !entry_is_paid(predicate->check->entry);
}

static bool demands_exact_balance(const struct predicate *predicate, const void *unused)
{
    const struct value *left = predicate->left;
    bool is_net_of_payment =
        value_is_binary(left, OP_SUB) && value_is(left->operands[1], OP_MSG_VALUE);

    return (predicate->relation == EQUAL || has_ceiling(predicate)) &&
           is_open_to_gifts(is_net_of_payment ? left->operands[0] : left) &&
           !(predicate->right->taint & (FROM_ARGUMENT | FROM_REPLY)) &&
           !value_find(predicate->right, is_balance, unused) && predicate->check->required;
}

/* After the entry has itself paid out, the check may only confirm that. */
static bool follows_call(const struct step *check)
{
    FOR_EACH_STEP (call, STEP_CALL, check->entry)
        if (step_is_effect(call) && step_reaches(call, check))
            return true;
    return false;
}

void rule_exact_balance(struct audit *audit, const struct entry *entry)
{
    if (!entry_is_callable(entry) || entry->function->traits & IS_VIEW)
        return;

    const struct step *check = guard_before(entry->end, demands_exact_balance, NULL);
    if (!check || follows_call(check))
        return;

    cJSON *finding =
        audit_report(audit, "exact-balance", check, NULL,
                     "`%s` fails if a balance is higher than expected, so anyone can block %s with "
                     "a gift of the smallest amount.",
                     step_text(check), entry->name);
    audit_evidence(finding, check, "once the attacker has sent a small amount, this check fails");
}
