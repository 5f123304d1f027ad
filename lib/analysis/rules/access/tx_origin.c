/* tx.origin is whoever signed the transaction, not who calls. Any contract that the rightful party
 * is lured into calling passes a check of it. */
#include "analysis/dataflow/taint.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"

static bool trusts_origin(const struct predicate *predicate, const void *unused)
{
    const struct value *left = value_plain(predicate->left);

    (void)unused;
    if (value_is(left, OP_TX_ORIGIN))
        return predicate->relation == EQUAL &&
               !(predicate->right->taint & (FROM_CALLER | FROM_ARGUMENT)) &&
               !value_is_number(predicate->right, 0) && !value_is_number(predicate->right, 1);
    return left->kind == VALUE_STATE && keyed_by(left, FROM_TX_ORIGIN) &&
           predicate_access(predicate) >= ACCESS_APPOINTED;
}

/* As in `msg.sender == tx.origin`, which makes the two the same. */
static bool pins_caller(const struct predicate *predicate, const void *unused)
{
    (void)unused;
    return predicate->relation == EQUAL && value_is_caller(predicate->left);
}

void rule_tx_origin(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (check, STEP_CHECK, entry) {
        if (entry->kind == ENTRY_CONSTRUCTOR ||
            !(check->value->transitive_taint & FROM_TX_ORIGIN) ||
            !check_mentions(check, trusts_origin, NULL))
            continue;
        FOR_EACH (const struct step, effect, entry->steps) {
            if (!step_is_effect(effect) || !step_reaches(check, effect) ||
                guard_of(effect, pins_caller, NULL))
                continue;

            cJSON *finding = audit_report(
                audit, "tx-origin", check, NULL,
                "`%s` authorizes by tx.origin, so any contract that the rightful party calls can "
                "act for them in %s.",
                step_text(check), entry->name);
            audit_evidence(finding, check,
                           "the attacker's contract passes this check, because the victim sent the "
                           "transaction");
            audit_evidence(finding, effect, "the attacker then reaches `%s`", step_text(effect));
            break;
        }
    }
}
