/* The solver of bounds: it holds the predicates that are true at a step, and the axioms by which
 * magnitude.h and order.h reason from them. */
#pragma once

#include "analysis/dataflow/interval.h"
#include "analysis/ir/ir.h"

/* How many values one question may visit, and how many predicates it may chain. Past either limit,
 * the answer is no. */
enum { FUEL = 400, CHAIN_LIMIT = 2 };

struct solver;

/* What a solver takes for granted. Its answers are proofs only under `sound_axioms`. */
struct axioms {
    bool (*are_equal)(const struct value *one, const struct value *other);
    bool (*keeps_true_result)(const struct value *operation);

    /* Whether, in x * part / whole, the part is at most the whole without a check that says so. */
    bool (*is_fraction)(const struct value *part);

    /* The true results of a binary operation whose operands lie in these intervals. */
    struct interval (*results_of)(const struct value *operation, struct interval left,
                                  struct interval right);

    /* The interval of a value whose computation is out of sight, and of one that the fuel does not
     * reach. */
    struct interval (*interval_of_leaf)(const struct solver *solver, const struct value *value);
    struct interval (*interval_unvisited)(const struct value *value);
};

extern const struct axioms sound_axioms;

struct solver {
    const struct entry *entry;
    const struct axioms *axioms;
    GArray *predicates; /* of struct predicate: all hold where the question is asked */
    int fuel, chain;
    const struct step *check; /* the last one that helped */
};

/* Knows all that the checks around the step establish. The caller frees the solver's predicates. */
struct solver solver_at(const struct step *step, const struct axioms *axioms);

/* Adds the predicates of the way into a phi's operand. Returns how many there were before. */
guint solver_enter_branch(struct solver *solver, const struct value *phi, unsigned i);

/* Unlike value_plain, it keeps the casts that can change a number. */
const struct value *value_bare(const struct value *value);

/* Whether they are the same value, but for casts that change no number. */
bool same_number(const struct value *one, const struct value *other);

/* Whether its type, or its being a constant, says that it is not negative. */
bool value_is_unsigned(const struct value *value);

/* Whether it is a phi at a loop's head. */
bool value_is_loop_variable(const struct value *value);
