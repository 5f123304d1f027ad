#include "analysis/dataflow/bounds/solver.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/guard.h"
#include "analysis/ir/value.h"

bool value_is_unsigned(const struct value *value)
{
    return value->kind == VALUE_CONSTANT ? value_is_at_least(value, 0)
                                         : type_bits(value->type) && !type_is_signed(value->type);
}

const struct value *value_bare(const struct value *value)
{
    while (value->stored || (value_is(value, OP_CAST) &&
                             interval_within(interval_of_type(value->operands[0]->type),
                                             interval_of_type(value->type)) &&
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
           !value_is(operation, OP_SHL);
}

static bool never(const struct value *part G_GNUC_UNUSED)
{
    return false;
}

static struct interval all_results(const struct value *operation, struct interval left,
                                   struct interval right)
{
    return interval_apply(operation->op, left, right);
}

static struct interval whole_type(const struct value *value)
{
    return interval_of_type(value->type);
}

static struct interval any_leaf(const struct solver *solver G_GNUC_UNUSED,
                                const struct value *value)
{
    return whole_type(value);
}

const struct axioms sound_axioms = {same_number, is_checked, never,
                                    all_results, any_leaf,   whole_type};

static void learn(struct solver *solver, const struct step *step)
{
    /* Assembly compares signed numbers as unsigned words. */
    if (step->kind == STEP_CHECK && !step->in_assembly)
        check_predicates(step, solver->predicates);
    if (step->kind == STEP_ARITHMETIC && !step->wraps && value_is_binary(step->value, OP_SUB) &&
        value_is_unsigned(step->value)) {
        struct predicate predicate = {step->value->operands[1], AT_MOST, step->value->operands[0],
                                      step};
        g_array_append_val(solver->predicates, predicate);
    }
}

static void learn_between(struct solver *solver, const struct step *first, const struct step *last)
{
    for (const struct step *step = last; step && step != first; step = step->dominator)
        learn(solver, step);
}

/* The end of the straight run of steps that starts at this one. */
static const struct step *last_sure_step(const struct step *step)
{
    while (step->successors[0] && !step->successors[1] &&
           step->successors[0]->index > step->index && !step->successors[0]->predecessors[1])
        step = step->successors[0];
    return step;
}

/* A check that follows the step counts too, since failing it undoes the step. In a loop, a later
 * check speaks of the last iteration only. */
struct solver solver_at(const struct step *step, const struct axioms *axioms)
{
    struct solver solver = {step->entry, axioms,
                            g_array_new(false, false, sizeof(struct predicate)), FUEL};

    learn_between(&solver, NULL, last_sure_step(step));
    for (const struct step *later = step->entry->end; later && later->index > step->index;
         later = later->dominator)
        if (!step->loop && !later->loop)
            learn(&solver, later);

    /* That a subtraction is checked must not prove that it cannot fail. */
    for (guint i = solver.predicates->len; i-- > 0;)
        if (g_array_index(solver.predicates, struct predicate, i).check == step)
            g_array_remove_index_fast(solver.predicates, i);
    return solver;
}

guint solver_enter_branch(struct solver *solver, const struct value *phi, unsigned i)
{
    guint known = solver->predicates->len;

    if (i < G_N_ELEMENTS(phi->step->predecessors))
        learn_between(solver, phi->step->dominator, phi->step->predecessors[i]);
    return known;
}

bool value_is_loop_variable(const struct value *value)
{
    return value->kind == VALUE_PHI && value->step->kind == STEP_LOOP;
}
