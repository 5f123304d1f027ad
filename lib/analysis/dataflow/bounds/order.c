#include "analysis/dataflow/bounds/order.h"

#include "analysis/dataflow/bounds/range.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/guard.h"
#include "analysis/ir/value.h"

static bool each_branch(struct prover *prover, const struct value *small, const struct value *large,
                        const struct value *merge)
{
    bool holds = merge->kind == VALUE_MERGE && !value_is_loop_variable(merge);

    for (unsigned i = 0; holds && i < merge->count; i++) {
        guint known = prover_enter_branch(prover, merge, i);
        holds = merge == small ? prove_at_most(prover, merge->operands[i], large)
                               : prove_at_most(prover, small, merge->operands[i]);
        g_array_set_size(prover->claims, known);
    }
    return holds;
}

/* x * part / whole, where part is at most whole, is at most x. */
static bool is_fraction_of(struct prover *prover, const struct value *product,
                           const struct value *whole, const struct value *large)
{
    for (unsigned i = 0; value_is_binary(product, "*") && i < 2; i++) {
        const struct value *part = product->operands[1 - i];
        if (prove_at_most(prover, product->operands[i], large) &&
            (prover->axioms->is_fraction(part) || prove_at_most(prover, part, whole)))
            return true;
    }
    return false;
}

/* Whether `small` is made by taking away from something that is at most `large`. */
static bool shrinks_from(struct prover *prover, const struct value *small,
                         const struct value *large)
{
    if (small->kind != VALUE_OPERATION || small->count != 2 || !value_is_unsigned(small))
        return false;

    const struct value *left = small->operands[0], *right = small->operands[1];
    if (value_is(small, "%") || value_is(small, "&"))
        return prove_at_most(prover, left, large) || prove_at_most(prover, right, large);
    if (value_is(small, "-"))
        return prove_at_most(prover, left, large) &&
               (prover->axioms->keeps_true_result(small) || prove_at_most(prover, right, left));
    if (value_is(small, "/") &&
        is_fraction_of(prover, value_unless_zero(value_bare(left)), right, large))
        return true;
    return (value_is(small, "/") || value_is(small, ">>")) && prove_at_most(prover, left, large);
}

static bool grows_to(struct prover *prover, const struct value *small, const struct value *large)
{
    return value_is_binary(large, "+") && value_is_unsigned(large) &&
           prover->axioms->keeps_true_result(large) &&
           (prove_at_most(prover, small, large->operands[0]) ||
            prove_at_most(prover, small, large->operands[1]));
}

static bool is_claimed(struct prover *prover, const struct value *small, const struct value *large,
                       bool directly)
{
    for (guint i = 0; i < prover->claims->len; i++) {
        struct claim claim = g_array_index(prover->claims, struct claim, i);
        if (claim.relation == EQUAL && prover->axioms->are_equal(claim.left, large))
            claim = (struct claim){claim.right, EQUAL, claim.left, claim.check};
        if (claim.relation == UNEQUAL || !prover->axioms->are_equal(claim.right, large))
            continue;

        prover->chain++;
        bool holds = directly
                         ? prover->axioms->are_equal(small, claim.left)
                         : prover->chain <= CHAIN_LIMIT && prove_at_most(prover, small, claim.left);
        prover->chain--;
        if (holds) {
            prover->check = claim.check;
            return true;
        }
    }
    return false;
}

bool prove_at_most(struct prover *prover, const struct value *small, const struct value *large)
{
    small = value_bare(small);
    large = value_bare(large);
    if (value_same(small, large) || is_claimed(prover, small, large, true))
        return true;
    if (prover->fuel-- <= 0)
        return false;
    if (is_claimed(prover, small, large, false) || shrinks_from(prover, small, large) ||
        grows_to(prover, small, large) || each_branch(prover, small, large, small) ||
        each_branch(prover, small, large, large))
        return true;
    if (small->kind != VALUE_CONSTANT && large->kind != VALUE_CONSTANT)
        return false;

    /* x != 0 is how most code says 1 <= x. */
    for (guint i = 0; value_is_number(small, 1) && i < prover->claims->len; i++) {
        const struct claim *claim = &g_array_index(prover->claims, struct claim, i);
        if (claim->relation == UNEQUAL && same_number(claim->left, large) &&
            value_is_unsigned(large) && value_is_number(claim->right, 0))
            return true;
    }
    return prove_range(prover, small).high <= prove_range(prover, large).low;
}
