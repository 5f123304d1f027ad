#include "analysis/dataflow/bounds/wrapping.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/bounds/magnitude.h"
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
static bool leaves_room(const struct predicate *predicate, const struct value *result,
                        enum op inverse)
{
    const struct value *room = value_bare(predicate->right);

    return predicate->relation >= BELOW && value_is_binary(room, inverse) &&
           room->operands[0]->integer &&
           integer_compare(*room->operands[0]->integer, integer_greatest(result->type)) == 0 &&
           g_str_equal(room->type, result->type) &&
           are_operands(predicate->left, room->operands[1], result);
}

static bool rules_out_wrapping(const struct predicate *predicate, const void *context)
{
    const struct value *result = context, *left = value_bare(predicate->left);
    bool is_order = predicate->relation >= BELOW;

    if (value_is(result, OP_CAST))
        return predicate->relation == EQUAL && value_same(left, result) &&
               same_number(predicate->right, result->operands[0]);
    if (result->count != 2 || !value_is_unsigned(result))
        return false;
    if (value_is(result, OP_SUB))
        return is_order && value_same(left, result) &&
               same_number(predicate->right, result->operands[0]);
    if (value_is(result, OP_ADD))
        return (is_order && is_operand(left, result) && same_number(predicate->right, result)) ||
               (predicate->relation == BELOW && value_is_number(result->operands[1], 1) &&
                same_number(left, result->operands[0]) &&
                interval_within(interval_of_type(predicate->right->type),
                                interval_of_type(result->type))) ||
               leaves_room(predicate, result, OP_SUB);
    if (!value_is(result, OP_MUL))
        return false;
    if (predicate->relation != EQUAL)
        return leaves_room(predicate, result, OP_DIV);
    return (is_operand(left, result) && value_is_number(predicate->right, 0)) ||
           (value_is_binary(left, OP_DIV) && same_number(left->operands[0], result) &&
            are_operands(left->operands[1], predicate->right, result));
}

bool result_fits(const struct step *step, const struct axioms *axioms, const struct step **check)
{
    *check = NULL;
    if (!value_is_computed(step->value) || !type_bits(step->value->type))
        return false;

    struct solver solver = solver_at(step, axioms);
    bool fits = interval_within(solve_true_interval(&solver, step->value),
                                interval_of_type(step->value->type));

    g_array_unref(solver.predicates);
    *check = fits ? solver.check : guard_of(step, rules_out_wrapping, step->value);
    return fits || *check;
}

bool arithmetic_cannot_wrap(const struct step *step, const struct step **check)
{
    *check = NULL;
    if (step->kind == STEP_ARITHMETIC && !step->wraps)
        return !value_is(step->value, OP_SHL);
    return result_fits(step, &sound_axioms, check);
}
