#include "analysis/dataflow/bounds/magnitude.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/bounds/order.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/guard.h"
#include "analysis/ir/value.h"

#include <math.h>

static struct interval phi_interval(struct solver *solver, const struct value *phi)
{
    struct interval all = interval_between(INFINITY, -INFINITY);

    for (unsigned i = 0; i < phi->count; i++) {
        guint known = solver_enter_branch(solver, phi, i);
        all = interval_join(all, solve_interval(solver, phi->operands[i]));
        g_array_set_size(solver->predicates, known);
    }
    return all;
}

bool value_is_computed(const struct value *value)
{
    return op_is_arithmetic(value->op) || value->op == OP_CAST || value->op == OP_SHR ||
           value->op == OP_BIT_AND;
}

struct interval solve_true_interval(struct solver *solver, const struct value *value)
{
    bool is_in_order = value_is_binary(value, OP_SUB) &&
                       solve_at_most(solver, value->operands[1], value->operands[0]);
    struct interval left = solve_interval(solver, value->operands[0]);

    if (value->count == 1)
        return value_is(value, OP_CAST) ? left
                                        : interval_apply(value->op, interval_between(0, 0), left);

    struct interval result =
        solver->axioms->results_of(value, left, solve_interval(solver, value->operands[1]));
    if (is_in_order)
        result.low = integer_max(result.low, integer_of(0));
    return result;
}

static struct interval computed_interval(struct solver *solver, const struct value *value)
{
    struct interval type = interval_of_type(value->type);

    if (value_is_test(value))
        return interval_between(0, 1);
    if (value->kind == VALUE_PHI && !value_is_loop_variable(value))
        return phi_interval(solver, value);
    if (value_is_computed(value)) {
        struct interval result = solve_true_interval(solver, value);
        return interval_within(result, type) || solver->axioms->keeps_true_result(value) ? result
                                                                                         : type;
    }
    return solver->axioms->interval_of_leaf(solver, value);
}

/* The interval that a predicate allows the value. */
static struct interval allowed_interval(struct solver *solver, const struct predicate *predicate,
                                        bool is_left)
{
    const struct value *bound = value_bare(is_left ? predicate->right : predicate->left);
    struct interval other = solve_interval(solver, bound);
    struct integer gap = integer_of(predicate->relation == BELOW);

    if (predicate->relation == EQUAL)
        return other;
    return is_left ? (struct interval){integer_of(-INFINITY), integer_subtract(other.high, gap)}
                   : (struct interval){integer_add(other.low, gap), integer_of(INFINITY)};
}

struct interval solve_interval(struct solver *solver, const struct value *value)
{
    value = value_bare(value);
    if (value->integer)
        return interval_of_integer(*value->integer);

    struct interval interval = interval_of_type(value->type);
    if (solver->fuel-- <= 0)
        return solver->axioms->interval_unvisited(value);
    if (type_bits(value->type))
        interval = interval_meet(interval, computed_interval(solver, value));

    for (guint i = 0; i < solver->predicates->len && solver->chain < CHAIN_LIMIT; i++) {
        struct predicate predicate = g_array_index(solver->predicates, struct predicate, i);
        bool is_left = solver->axioms->are_equal(predicate.left, value);
        if (predicate.relation == UNEQUAL ||
            (!is_left && !solver->axioms->are_equal(predicate.right, value)))
            continue;

        solver->chain++;
        struct interval allowed = allowed_interval(solver, &predicate, is_left);
        solver->chain--;
        if (!interval_within(interval, allowed))
            solver->check = predicate.check;
        interval = interval_meet(interval, allowed);
    }
    return interval;
}
