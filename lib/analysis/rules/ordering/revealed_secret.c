/* A reward for knowing a secret, which anyone can copy from the pending transaction. */
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/standards/payments.h"

static bool is_hash_of_arguments(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return op_is_hash(value_plain(value)->op) && value->taint & FROM_ARGUMENT &&
           !(value->taint & (FROM_CALLER | FROM_UNKNOWN));
}

static bool is_lookup_by_secret(const struct value *value, const void *context)
{
    for (unsigned i = 0; value->kind == VALUE_STATE && i < value->count; i++)
        if (is_hash_of_arguments(value->operands[i], context) &&
            value_plain(value_plain(value->operands[i])->operands[0])->kind == VALUE_ARGUMENT)
            return true;
    return false;
}

static bool is_caller(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is_caller(value);
}

static bool tests_secret(const struct predicate *predicate, const void *receiver)
{
    if (predicate->relation == UNEQUAL)
        return value_is_number(predicate->right, 0) && is_lookup_by_secret(predicate->left, NULL);
    return predicate->relation == EQUAL && !(predicate->left->taint & FROM_CALLER) &&
           value_may_be(predicate->left, is_hash_of_arguments, NULL) &&
           !(predicate->right->taint & FROM_ARGUMENT) &&
           !value_trace(predicate->right, is_caller, NULL) &&
           !value_contains(predicate->left, receiver);
}

static bool names_caller(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->relation == EQUAL && predicate->left->taint & FROM_CALLER &&
           !(predicate->right->taint & FROM_TX_ORIGIN);
}

static bool is_commitment(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    const unsigned both = FROM_CALLER | FROM_ARGUMENT;

    return op_is_hash(value->op) && (value->taint & both) == both;
}

/* The caller has earlier stored a hash of the secret with their address. */
static bool finds_commitment(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->left->taint & FROM_STATE && value_trace(predicate->left, is_commitment, NULL);
}

void rule_revealed_secret(struct audit *audit, const struct entry *entry)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (!outsider_can_reach(step) || !step_pays(step, &payment) || payment.from)
            continue;

        const struct value *receiver = value_plain(payment.to);
        if (!value_is_caller(receiver) && receiver->kind != VALUE_ARGUMENT)
            continue;

        const struct step *check = guard_of(step, tests_secret, receiver);
        if (!check || guard_of(step, names_caller, NULL) || guard_of(step, finds_commitment, NULL))
            continue;

        cJSON *finding = audit_report(audit, "revealed-secret", check, NULL,
                                      "%s pays whoever presents the secret. An attacker can read "
                                      "it from the pending transaction and present it first.",
                                      entry->name);
        audit_evidence(finding, check, "this check accepts the secret from any caller");
        audit_evidence(finding, step, "the attacker who copied the secret is paid");
    }
}
