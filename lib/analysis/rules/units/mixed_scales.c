/* A rate that is taken for parts of one whole here, and of another whole elsewhere: for a
 * percentage and for basis points. */
#include "analysis/dataflow/formula.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"

static bool is_whole(const struct value *value)
{
    static const double wholes[] = {1e2, 1e3, 1e4, 1e5, 1e6, 1e18};

    for (size_t i = 0; i < G_N_ELEMENTS(wholes); i++)
        if (value_is_number(value, wholes[i]))
            return true;
    return false;
}

static bool is_setting(const struct value *value)
{
    return value->kind == VALUE_STATE && !value->slot->is_unknown && value->slot->writes->len &&
           value->slot->writers > ACCESS_MEMBER;
}

/* The rate in amount * rate / whole, where the amount is not itself made of a constant. */
static const struct value *rate_in(const struct step *step)
{
    if (!step_computes(step, OP_DIV) || !is_whole(value_plain(step->value->operands[1])))
        return NULL;

    const struct value *product = value_formula(step->value->operands[0]);
    for (unsigned i = 0; value_is_binary(product, OP_MUL) && i < 2; i++) {
        const struct value *rate = value_plain(product->operands[i]);
        const struct value *amount = value_formula(product->operands[1 - i]);

        if (is_setting(rate) && amount->taint && !is_setting(amount) &&
            !value_is_binary(amount, OP_MUL) && !value_is_dividend(step->value))
            return rate;
    }
    return NULL;
}

static double whole_of(const struct step *use)
{
    return integer_to_double(*value_plain(use->value->operands[1])->integer);
}

/* A price is rightly divided by the unit of each token that it is applied to, so two wholes that
 * may both be such units are no clash. */
static const struct step *use_with_larger_whole(const struct step *use, const struct slot *rate)
{
    FOR_EACH (const struct step, read, rate->reads)
        FOR_EACH_STEP (other, STEP_ARITHMETIC, read->entry)
            if (other->index > read->index && rate_in(other) == read->value &&
                whole_of(other) > whole_of(use) && whole_of(use) < 1e6)
                return other;
    return NULL;
}

void rule_mixed_scales(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, entry) {
        const struct value *rate = rate_in(step);
        const struct step *other = rate ? use_with_larger_whole(step, rate->slot) : NULL;
        if (!other)
            continue;

        cJSON *finding =
            audit_report(audit, "mixed-scales", step, NULL,
                         "`%s` is taken for parts of %.0f here, and for parts of %.0f in %s.",
                         rate->slot->name, whole_of(step), whole_of(other), other->entry->name);
        audit_evidence(finding, other, "`%s` uses the one scale", step_text(other));
        audit_evidence(finding, step, "`%s` uses the other", step_text(step));
    }
}
