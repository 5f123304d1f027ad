/* Whether one value is at most another. */
#pragma once

#include "analysis/dataflow/bounds/solver.h"

/* True if the solver can show that small <= large. False only means that it cannot. */
bool solve_at_most(struct solver *solver, const struct value *small, const struct value *large);
