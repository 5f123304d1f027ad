/* Whether a result stays in its type: by its range, or by a test such as SafeMath makes. */
#include "analysis/dataflow/bounds/wrapping.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/bounds/range.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/guard.h"
#include "analysis/ir/value.h"

static bool is_operand(const struct value *value, const struct value *operation)
{
    return same_number(value, operation->operands[0]) || same_number(value, operation->operands[1]);
}

static bool are_operands(const struct value *one, const struct value *other,
                         const struct value *operation)
{
    const struct value *left = operation->operands[0], *right = operation->operands[1];

    return (same_number(one, left) && same_number(other, right)) ||
           (same_number(one, right) && same_number(other, left));
}

/* a <= MAX - b for a sum, and a <= MAX / b for a product. */
static bool leaves_room(const struct claim *claim, const struct value *result, const char *inverse)
{
    const struct value *room = value_bare(claim->right);

    return claim->relation >= BELOW && value_is_binary(room, inverse) &&
           room->operands[0]->kind == VALUE_CONSTANT &&
           range_of_number(room->operands[0]->number).high == range_of_type(result->type).high &&
           g_str_equal(room->type, result->type) &&
           are_operands(claim->left, room->operands[1], result);
}

static bool rules_out_wrapping(const struct claim *claim, const void *context)
{
    const struct value *result = context, *left = value_bare(claim->left);
    bool is_order = claim->relation >= BELOW;

    if (value_is(result, "cast"))
        return claim->relation == EQUAL && value_same(left, result) &&
               same_number(claim->right, result->operands[0]);
    if (result->count != 2 || !value_is_unsigned(result))
        return false;
    if (value_is(result, "-"))
        return is_order && value_same(left, result) &&
               same_number(claim->right, result->operands[0]);
    if (value_is(result, "+"))
        return (is_order && is_operand(left, result) && same_number(claim->right, result)) ||
               (claim->relation == BELOW && value_is_number(result->operands[1], 1) &&
                same_number(left, result->operands[0]) &&
                range_within(range_of_type(claim->right->type), range_of_type(result->type))) ||
               leaves_room(claim, result, "-");
    if (!value_is(result, "*"))
        return false;
    if (claim->relation != EQUAL)
        return leaves_room(claim, result, "/");
    return (is_operand(left, result) && value_is_number(claim->right, 0)) ||
           (value_is_binary(left, "/") && same_number(left->operands[0], result) &&
            are_operands(left->operands[1], claim->right, result));
}

bool result_fits(const struct step *step, const struct axioms *axioms, const struct step **check)
{
    *check = NULL;
    if (!value_is_computed(step->value) || !type_bits(step->value->type))
        return false;

    struct prover prover = prover_at(step, axioms);
    bool fits =
        range_within(prove_true_range(&prover, step->value), range_of_type(step->value->type));

    g_array_unref(prover.claims);
    *check = fits ? prover.check : guard_of(step, rules_out_wrapping, step->value);
    return fits || *check;
}

bool arithmetic_cannot_wrap(const struct step *step, const struct step **check)
{
    *check = NULL;
    if (step->kind == STEP_ARITHMETIC && !step->wraps)
        return !value_is(step->value, "<<");
    return result_fits(step, &sound_axioms, check);
}
