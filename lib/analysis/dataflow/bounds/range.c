#include "analysis/dataflow/bounds/range.h"

#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "analysis/dataflow/bounds/order.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/guard.h"
#include "analysis/ir/value.h"

#include <math.h>
#include <string.h>

static struct range merged_range(struct prover *prover, const struct value *merge)
{
    struct range all = {INFINITY, -INFINITY};

    for (unsigned i = 0; i < merge->count; i++) {
        guint known = prover_enter_branch(prover, merge, i);
        all = range_join(all, prove_range(prover, merge->operands[i]));
        g_array_set_size(prover->claims, known);
    }
    return all;
}

bool value_is_computed(const struct value *value)
{
    return value->kind == VALUE_OPERATION &&
           (value_is(value, "cast") || (value->count > 0 && strchr("+-*/%&<>", value->name[0])));
}

struct range prove_true_range(struct prover *prover, const struct value *value)
{
    bool is_in_order = value_is_binary(value, "-") &&
                       prove_at_most(prover, value->operands[1], value->operands[0]);
    struct range left = prove_range(prover, value->operands[0]);

    if (value->count == 1)
        return value_is(value, "cast") ? left : range_apply(value->name, range_of_number(0), left);

    struct range result =
        prover->axioms->results_of(value, left, prove_range(prover, value->operands[1]));
    if (is_in_order)
        result.low = fmaxl(result.low, 0);
    return result;
}

static struct range made_range(struct prover *prover, const struct value *value)
{
    struct range type = range_of_type(value->type);

    if (value->kind == VALUE_OPERATION && word_among(value->name, "! == < >"))
        return (struct range){0, 1};
    if (value->kind == VALUE_MERGE && !value_is_loop_variable(value))
        return merged_range(prover, value);
    if (value_is_computed(value)) {
        struct range result = prove_true_range(prover, value);
        return range_within(result, type) || prover->axioms->keeps_true_result(value) ? result
                                                                                      : type;
    }
    return prover->axioms->range_of_leaf(prover, value);
}

/* The range that a claim allows the value. */
static struct range claimed_range(struct prover *prover, const struct claim *claim, bool is_left)
{
    const struct value *bound = value_bare(is_left ? claim->right : claim->left);
    struct range other = prove_range(prover, bound);
    int gap = claim->relation == BELOW;

    if (claim->relation == EQUAL)
        return other;
    if (!is_left)
        return (struct range){other.low + (fabsl(other.low) < 0x1p63L ? gap : 0), INFINITY};

    /* In x < 2**128 the constant is exact, and the bound excludes it already. */
    int exponent;
    if (gap && bound->kind == VALUE_CONSTANT && frexpl(bound->number, &exponent) == 0.5L)
        other.high = bound->number;
    return (struct range){-INFINITY, other.high - gap};
}

struct range prove_range(struct prover *prover, const struct value *value)
{
    value = value_bare(value);
    if (value->kind == VALUE_CONSTANT && !isnan(value->number))
        return range_of_number(value->number);

    struct range range = range_of_type(value->type);
    if (prover->fuel-- <= 0)
        return prover->axioms->range_unvisited(value);
    if (type_bits(value->type))
        range = range_meet(range, made_range(prover, value));

    for (guint i = 0; i < prover->claims->len && prover->chain < CHAIN_LIMIT; i++) {
        struct claim claim = g_array_index(prover->claims, struct claim, i);
        bool is_left = prover->axioms->are_equal(claim.left, value);
        if (claim.relation == UNEQUAL ||
            (!is_left && !prover->axioms->are_equal(claim.right, value)))
            continue;

        prover->chain++;
        struct range allowed = claimed_range(prover, &claim, is_left);
        prover->chain--;
        if (!range_within(range, allowed))
            prover->check = claim.check;
        range = range_meet(range, allowed);
    }
    return range;
}
