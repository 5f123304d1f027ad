/* A quotient that is rounded down and then multiplied, which multiplies the error too. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"

#define FINE_SCALE 1e6

enum { TIME_BITS = 64 };

static bool is_fine_scale(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return (value_is_at_least(value, FINE_SCALE)) || value_is(value, OP_EXP) ||
           value_is(value, OP_SHL);
}

/* A fixed-point number is scaled up before it is divided, and keeps its digits. */
static bool is_scaled(const struct value *dividend)
{
    dividend = value_formula(dividend);
    if (value_is_binary(dividend, OP_MUL) || value_is_binary(dividend, OP_ADD))
        return is_scaled(dividend->operands[0]) || is_scaled(dividend->operands[1]);
    return is_fine_scale(dividend, NULL);
}

/* x / n * n rounds to a step, and time / 1 days counts whole periods. */
static bool rounds_on_purpose(const struct value *quotient, const struct value *factor)
{
    const struct value *divisor = value_plain(quotient->operands[1]);

    return value_alike(divisor, value_plain(factor)) ||
           (quotient->operands[0]->transitive_taint & (FROM_TIME | FROM_HEIGHT) &&
            divisor->kind == VALUE_CONSTANT);
}

/* x / n * y * n rounds to a step too. */
static bool restores_divisor(const struct value *product, const struct value *quotient)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, product->step->entry)
        if (step_computes(step, OP_MUL) && step->value->operands[0] == product &&
            value_alike(value_plain(step->value->operands[1]), value_plain(quotient->operands[1])))
            return true;
    return false;
}

/* a - a / b * b is a remainder: code that keeps it means to count whole parts. */
static bool gives_remainder(const struct value *quotient)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, quotient->step->entry)
        if (step_computes(step, OP_SUB) &&
            value_same(step->value->operands[0], quotient->operands[0]) &&
            value_contains(step->value->operands[1], quotient) &&
            value_is(value_formula(step->value->operands[1]), OP_MUL))
            return true;
    return false;
}

static bool is_product(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is_binary(value, OP_MUL);
}

/* part * 100 / whole keeps two digits, so a part below one in a hundred is still lost. */
static bool is_percentage(const struct value *dividend)
{
    for (unsigned i = 0; value_is_binary(dividend, OP_MUL) && i < 2; i++)
        if (value_is_number(dividend->operands[i], 100))
            return !value_find(dividend->operands[1 - i], is_product, NULL);
    return false;
}

/* A bare ratio of two like variables can lose all its digits. A product that is divided, and a
 * rate per second, lose dust. */
static bool can_lose_all(const struct value *quotient)
{
    const struct value *dividend = value_formula(quotient->operands[0]);
    const struct value *divisor = value_plain(quotient->operands[1]);
    bool is_rate = (divisor->taint & FROM_TIME || type_bits(divisor->type) <= TIME_BITS) &&
                   type_bits(dividend->type) > TIME_BITS && !(dividend->taint & FROM_TIME);

    return divisor->kind != VALUE_CONSTANT && !is_rate &&
           (!value_find(dividend, is_product, NULL) || is_percentage(dividend));
}

/* reward / supply * 1e18: the scale is there to keep digits that are already gone. */
static bool is_scaled_too_late(const struct value *quotient, const struct value *factor)
{
    return factor->kind == VALUE_CONSTANT && is_fine_scale(factor, NULL) &&
           quotient->operands[1]->taint & (FROM_STATE | FROM_REPLY) &&
           !value_find(quotient, is_fine_scale, NULL);
}

void rule_early_division(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, entry) {
        for (unsigned i = 0; step_computes(step, OP_MUL) && i < 2; i++) {
            const struct value *quotient =
                value_may_be(value_plain(step->value->operands[i]), value_is_quotient, NULL);
            const struct value *factor = step->value->operands[1 - i];
            if (!quotient || (quotient->step->loop && quotient->step->loop != step->loop) ||
                quotient->index > step->value->index) /* an iteration, as for a root */
                continue;

            quotient = value_formula(quotient);
            if (is_scaled(quotient->operands[0]) || rounds_on_purpose(quotient, factor) ||
                (step_in_numeric_kernel(step) && !can_lose_all(quotient)) ||
                step_in_numeric_kernel(quotient->step) || gives_remainder(quotient) ||
                restores_divisor(step->value, quotient) || !value_use(step->value))
                continue;

            bool is_bare = can_lose_all(quotient) || (is_scaled_too_late(quotient, factor) &&
                                                      !value_is_dividend(step->value));
            cJSON *finding = audit_report(
                audit, is_bare ? "early-division" : "early-division-dust", step,
                step_site_with(step, quotient->step),
                "`%s` is rounded down before it is multiplied, so the error is multiplied too%s.",
                step_text(quotient->step), is_bare ? ", and a ratio below one becomes zero" : "");
            audit_evidence(finding, quotient->step, "the division drops its remainder");
            audit_evidence(finding, step,
                           "the rounded quotient is multiplied, and its error with it");
            audit_evidence(finding, value_use(step->value), "the imprecise product is used here");
        }
    }
}
