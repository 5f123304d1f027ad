#include "analysis/dataflow/bounds/magnitude.h"

#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "analysis/dataflow/bounds/order.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/guard.h"
#include "analysis/ir/value.h"

#include <math.h>
#include <string.h>

static struct interval phi_interval(struct solver *solver, const struct value *phi)
{
    struct interval all = {INFINITY, -INFINITY};

    for (unsigned i = 0; i < phi->count; i++) {
        guint known = solver_enter_branch(solver, phi, i);
        all = interval_join(all, solve_interval(solver, phi->operands[i]));
        g_array_set_size(solver->predicates, known);
    }
    return all;
}

bool value_is_computed(const struct value *value)
{
    return value->kind == VALUE_OPERATION &&
           (value_is(value, "cast") || (value->count > 0 && strchr("+-*/%&<>", value->name[0])));
}

struct interval solve_true_interval(struct solver *solver, const struct value *value)
{
    bool is_in_order = value_is_binary(value, "-") &&
                       solve_at_most(solver, value->operands[1], value->operands[0]);
    struct interval left = solve_interval(solver, value->operands[0]);

    if (value->count == 1)
        return value_is(value, "cast") ? left
                                       : interval_apply(value->name, interval_of_number(0), left);

    struct interval result =
        solver->axioms->results_of(value, left, solve_interval(solver, value->operands[1]));
    if (is_in_order)
        result.low = fmaxl(result.low, 0);
    return result;
}

static struct interval computed_interval(struct solver *solver, const struct value *value)
{
    struct interval type = interval_of_type(value->type);

    if (value->kind == VALUE_OPERATION && word_among(value->name, "! == < >"))
        return (struct interval){0, 1};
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
    int gap = predicate->relation == BELOW;

    if (predicate->relation == EQUAL)
        return other;
    if (!is_left)
        return (struct interval){other.low + (fabsl(other.low) < 0x1p63L ? gap : 0), INFINITY};

    /* In x < 2**128 the constant is exact, and the bound excludes it already. */
    int exponent;
    if (gap && bound->kind == VALUE_CONSTANT && frexpl(bound->number, &exponent) == 0.5L)
        other.high = bound->number;
    return (struct interval){-INFINITY, other.high - gap};
}

struct interval solve_interval(struct solver *solver, const struct value *value)
{
    value = value_bare(value);
    if (value->kind == VALUE_CONSTANT && !isnan(value->number))
        return interval_of_number(value->number);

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
