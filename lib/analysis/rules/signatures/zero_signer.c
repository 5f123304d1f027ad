/* ecrecover gives address zero for any bad signature, which passes where the expected signer is
 * zero too. */
#include "analysis/dataflow/search.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"

static bool rules_out_zero(const struct predicate *predicate, const void *address)
{
    return value_alike(value_plain(predicate->left), value_plain(address)) &&
           value_is_number(value_plain(predicate->right), 0);
}

static bool is_signer(const struct value *value, const void *signer)
{
    return value_plain(value) == signer;
}

/* An argument can be zero, and so can an entry of a mapping that was never set. */
static bool accepts_zero(const struct predicate *predicate, const void *signer)
{
    const struct value *expected = value_plain(predicate->right);
    bool can_be_zero =
        expected->taint == FROM_ARGUMENT || (expected->kind == VALUE_STATE && expected->count > 0);

    return predicate->relation == EQUAL && value_may_be(predicate->left, is_signer, signer) &&
           can_be_zero && !check_beside(predicate->check, rules_out_zero, expected);
}

static bool tests_signer(const struct predicate *predicate, const void *signer)
{
    return value_may_be(predicate->left, is_signer, signer) &&
           value_is_number(value_plain(predicate->right), 0);
}

void rule_zero_signer(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_BUILTIN, entry) {
        if (!value_is(step->value, OP_ECRECOVER) || !entry_effect(entry))
            continue;

        const struct step *check = entry_comparing(entry, accepts_zero, step->value);
        if (!check || check_beside(step, tests_signer, step->value))
            continue;

        cJSON *finding = audit_report(audit, "zero-signer", step, NULL,
                                      "ecrecover gives address zero for a bad signature, so anyone "
                                      "can call %s in the name of a signer that is zero or unset.",
                                      entry->name);
        audit_evidence(finding, step, "ecrecover returns address zero for an invalid signature");
        audit_evidence(finding, check, "this check accepts address zero as the signer");
    }
}
