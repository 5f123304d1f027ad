/* The interval in which a value lies. */
#pragma once

#include "analysis/dataflow/bounds/solver.h"

/* Whether it is a cast or arithmetic, whose interval follows from those of its operands. */
bool value_is_computed(const struct value *value);

/* Where the solver stands: from the value's type, its operands and the predicates on it. */
struct interval solve_interval(struct solver *solver, const struct value *value);

/* The results of an operation, were there no limit to its type. */
struct interval solve_true_interval(struct solver *solver, const struct value *value);
