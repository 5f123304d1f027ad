#include "analysis/dataflow/bounds/order.h"

#include "analysis/dataflow/bounds/magnitude.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/guard.h"
#include "analysis/ir/value.h"

static bool each_branch(struct solver *solver, const struct value *small, const struct value *large,
                        const struct value *phi)
{
    bool holds = phi->kind == VALUE_PHI && !value_is_loop_variable(phi);

    for (unsigned i = 0; holds && i < phi->count; i++) {
        guint known = solver_enter_branch(solver, phi, i);
        holds = phi == small ? solve_at_most(solver, phi->operands[i], large)
                             : solve_at_most(solver, small, phi->operands[i]);
        g_array_set_size(solver->predicates, known);
    }
    return holds;
}

/* x * part / whole, where part is at most whole, is at most x. */
static bool is_fraction_of(struct solver *solver, const struct value *product,
                           const struct value *whole, const struct value *large)
{
    for (unsigned i = 0; value_is_binary(product, OP_MUL) && i < 2; i++) {
        const struct value *part = product->operands[1 - i];
        if (solve_at_most(solver, product->operands[i], large) &&
            (solver->axioms->is_fraction(part) || solve_at_most(solver, part, whole)))
            return true;
    }
    return false;
}

/* Whether `small` is made by taking away from something that is at most `large`. */
static bool shrinks_from(struct solver *solver, const struct value *small,
                         const struct value *large)
{
    if (small->kind != VALUE_OPERATION || small->count != 2 || !value_is_unsigned(small))
        return false;

    const struct value *left = small->operands[0], *right = small->operands[1];
    if (value_is(small, OP_MOD) || value_is(small, OP_BIT_AND))
        return solve_at_most(solver, left, large) || solve_at_most(solver, right, large);
    if (value_is(small, OP_SUB))
        return solve_at_most(solver, left, large) &&
               (solver->axioms->keeps_true_result(small) || solve_at_most(solver, right, left));
    if (value_is(small, OP_DIV) &&
        is_fraction_of(solver, value_unless_zero(value_bare(left)), right, large))
        return true;
    return (value_is(small, OP_DIV) || value_is(small, OP_SHR)) &&
           solve_at_most(solver, left, large);
}

static bool grows_to(struct solver *solver, const struct value *small, const struct value *large)
{
    return value_is_binary(large, OP_ADD) && value_is_unsigned(large) &&
           solver->axioms->keeps_true_result(large) &&
           (solve_at_most(solver, small, large->operands[0]) ||
            solve_at_most(solver, small, large->operands[1]));
}

static bool is_established(struct solver *solver, const struct value *small,
                           const struct value *large, bool directly)
{
    for (guint i = 0; i < solver->predicates->len; i++) {
        struct predicate predicate = g_array_index(solver->predicates, struct predicate, i);
        if (predicate.relation == EQUAL && solver->axioms->are_equal(predicate.left, large))
            predicate = (struct predicate){predicate.right, EQUAL, predicate.left, predicate.check};
        if (predicate.relation == UNEQUAL || !solver->axioms->are_equal(predicate.right, large))
            continue;

        solver->chain++;
        bool holds =
            directly ? solver->axioms->are_equal(small, predicate.left)
                     : solver->chain <= CHAIN_LIMIT && solve_at_most(solver, small, predicate.left);
        solver->chain--;
        if (holds) {
            solver->check = predicate.check;
            return true;
        }
    }
    return false;
}

bool solve_at_most(struct solver *solver, const struct value *small, const struct value *large)
{
    small = value_bare(small);
    large = value_bare(large);
    if (value_same(small, large) || is_established(solver, small, large, true))
        return true;
    if (solver->fuel-- <= 0)
        return false;
    if (is_established(solver, small, large, false) || shrinks_from(solver, small, large) ||
        grows_to(solver, small, large) || each_branch(solver, small, large, small) ||
        each_branch(solver, small, large, large))
        return true;
    if (small->kind != VALUE_CONSTANT && large->kind != VALUE_CONSTANT)
        return false;

    /* x != 0 is how most code says 1 <= x. */
    for (guint i = 0; value_is_number(small, 1) && i < solver->predicates->len; i++) {
        const struct predicate *predicate = &g_array_index(solver->predicates, struct predicate, i);
        if (predicate->relation == UNEQUAL && same_number(predicate->left, large) &&
            value_is_unsigned(large) && value_is_number(predicate->right, 0))
            return true;
    }
    return integer_compare(solve_interval(solver, small).high, solve_interval(solver, large).low) <=
           0;
}
