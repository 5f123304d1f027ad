/* Checked arithmetic done in a type too small for results that the code expects, so that ordinary
 * input reverts. */
#include "analysis/bounds.h"
#include "analysis/formula.h"
#include "analysis/rule.h"

/* Whether the result goes on into a wider type, where it would have fitted. */
static bool is_widened(const struct value *result)
{
    const struct entry *entry = result->step->entry;
    int bits = type_bits(result->type);

    FOR_EACH (const struct value, value, entry->values)
        for (unsigned i = 0; value->kind == VALUE_OPERATION && i < value->count; i++)
            if (value->operands[i] == result && type_bits(value->type) > bits)
                return true;
    FOR_EACH_STEP(write, STEP_WRITE, entry)
    if (write->value == result && type_bits(write->place->slot->type) > bits)
        return true;
    return false;
}

static void check_product(struct audit *audit, const struct step *step)
{
    if (type_bits(step->value->type) > 128 || !is_widened(step->value) || !likely_to_wrap(step))
        return;

    cJSON *finding = audit_report(audit, "needless-revert", step, NULL,
                                  "`%s` is computed as %s and widened only afterwards, so it "
                                  "reverts on products that the wider type could hold.",
                                  step_text(step), step->value->type);
    audit_evidence(finding, step, "the product must fit in %s", step->value->type);
}

static void check_signed_difference(struct audit *audit, const struct step *cast)
{
    const struct value *difference = cast->value->operands[0];

    if (!type_is_signed(cast->value->type) || !value_is_binary(difference, "-") ||
        type_is_signed(difference->type) || difference->step->wraps ||
        difference->operands[1]->kind == VALUE_CONSTANT || difference->origins & FROM_TIME ||
        likely_at_most(difference->operands[1], difference->operands[0], difference->step))
        return;

    cJSON *finding = audit_report(audit, "needless-revert", cast, NULL,
                                  "`%s` is meant to be signed, but subtracts unsigned numbers "
                                  "first, so it reverts whenever it would be negative.",
                                  step_text(cast));
    audit_evidence(finding, difference->step, "a negative difference reverts");
}

void rule_needless_revert(struct audit *audit, const struct entry *entry)
{
    FOR_EACH (const struct step, step, entry->steps) {
        if (step_computes(step, "*") && !step->wraps)
            check_product(audit, step);
        if (step->kind == STEP_CAST && value_is(step->value, "cast"))
            check_signed_difference(audit, step);
    }
}
