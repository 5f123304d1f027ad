/* A subtraction that the code's own conditions show to be negative: it wraps, or it reverts. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/guard.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"

static bool is_negative(const struct predicate *predicate, const void *context)
{
    const struct value *difference = context;

    return predicate->relation == BELOW && !predicate->check->in_assembly &&
           !predicate->check->required && value_same(predicate->left, difference->operands[0]) &&
           value_same(predicate->right, difference->operands[1]);
}

static bool always_holds(const struct predicate *predicate, const void *counter)
{
    return predicate->relation == AT_MOST && value_is_number(predicate->left, 0) &&
           predicate->right == counter;
}

/* for (uint i = n; i >= 0; i--) */
static bool counts_past_zero(const struct step *step)
{
    const struct value *counter = step->value->operands[0];

    if (!step->loop || counter->step != step->loop || !value_is_number(step->value->operands[1], 1))
        return false;

    unsigned uses = 0;
    FOR_EACH_STEP (check, STEP_CHECK, step->entry)
        uses += !check->required && check->value != step->loop->value &&
                step_in_loop(check, step->loop) && check->value->count == 2 &&
                (check->value->operands[0] == counter || check->value->operands[1] == counter);
    return uses == 0 && guard_before(step, always_holds, counter);
}

void rule_sure_underflow(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, entry) {
        if (!step_computes(step, OP_SUB) || type_is_signed(step->value->type) ||
            step_in_numeric_kernel(step))
            continue;

        const struct step *check =
            step->wraps ? NULL : guard_before(step, is_negative, step->value);
        if (!check && !counts_past_zero(step))
            continue;

        cJSON *finding = audit_report(
            audit, "sure-underflow", step, NULL,
            check ? "`%s` runs only when it subtracts the larger number from the smaller, so it "
                    "reverts."
                  : "`%s` counts down an unsigned number for as long as it is at least zero, "
                    "which it always is.",
            step_text(step));
        audit_evidence(finding, check, "this check ensures that the first operand is the smaller");
        audit_evidence(finding, step, "the result falls below zero");
    }
}
