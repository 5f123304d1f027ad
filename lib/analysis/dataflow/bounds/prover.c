/* Gathers what the checks around a step establish. */
#include "analysis/dataflow/bounds/prover.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/guard.h"
#include "analysis/ir/value.h"

bool value_is_unsigned(const struct value *value)
{
    return value->kind == VALUE_CONSTANT ? value->number >= 0 : range_of_type(value->type).low == 0;
}

const struct value *value_bare(const struct value *value)
{
    while (value->stored ||
           (value_is(value, "cast") &&
            range_within(range_of_type(value->operands[0]->type), range_of_type(value->type)) &&
            type_bits(value->type)))
        value = value->stored ? value->stored : value->operands[0];
    return value;
}

bool same_number(const struct value *one, const struct value *other)
{
    return value_same(value_bare(one), value_bare(other));
}

static bool is_checked(const struct value *operation)
{
    const struct step *step = operation->step;

    return step->kind == STEP_ARITHMETIC && step->value == operation && !step->wraps &&
           !value_is(operation, "<<");
}

static bool never(const struct value *part G_GNUC_UNUSED)
{
    return false;
}

static struct range all_results(const struct value *operation, struct range left,
                                struct range right)
{
    return range_apply(operation->name, left, right);
}

static struct range whole_type(const struct value *value)
{
    return range_of_type(value->type);
}

static struct range any_leaf(const struct prover *prover G_GNUC_UNUSED, const struct value *value)
{
    return whole_type(value);
}

const struct axioms sound_axioms = {same_number, is_checked, never,
                                    all_results, any_leaf,   whole_type};

static void learn(struct prover *prover, const struct step *step)
{
    /* Assembly compares signed numbers as unsigned words. */
    if (step->kind == STEP_CHECK && !step->in_assembly)
        check_claims(step, prover->claims);
    if (step->kind == STEP_ARITHMETIC && !step->wraps && value_is_binary(step->value, "-") &&
        value_is_unsigned(step->value)) {
        struct claim claim = {step->value->operands[1], AT_MOST, step->value->operands[0], step};
        g_array_append_val(prover->claims, claim);
    }
}

static void learn_between(struct prover *prover, const struct step *first, const struct step *last)
{
    for (const struct step *step = last; step && step != first; step = step->dominator)
        learn(prover, step);
}

/* The nearest step that all successful paths from this one pass. */
static const struct step *last_sure_step(const struct step *step)
{
    while (step->after[0] && !step->after[1] && step->after[0]->index > step->index &&
           !step->after[0]->before[1])
        step = step->after[0];
    return step;
}

/* A check that follows the step counts too, since failing it undoes the step. In a loop, a later
 * check speaks of the last turn only. */
struct prover prover_at(const struct step *step, const struct axioms *axioms)
{
    struct prover prover = {step->entry, axioms, g_array_new(false, false, sizeof(struct claim)),
                            FUEL};

    learn_between(&prover, NULL, last_sure_step(step));
    for (const struct step *later = step->entry->end; later && later->index > step->index;
         later = later->dominator)
        if (!step->loop && !later->loop)
            learn(&prover, later);

    /* Nothing proves itself. */
    for (guint i = prover.claims->len; i-- > 0;)
        if (g_array_index(prover.claims, struct claim, i).check == step)
            g_array_remove_index_fast(prover.claims, i);
    return prover;
}

guint prover_enter_branch(struct prover *prover, const struct value *merge, unsigned i)
{
    guint known = prover->claims->len;

    if (i < G_N_ELEMENTS(merge->step->before))
        learn_between(prover, merge->step->dominator, merge->step->before[i]);
    return known;
}

bool value_is_loop_variable(const struct value *value)
{
    return value->kind == VALUE_MERGE && value->step->kind == STEP_LOOP;
}
