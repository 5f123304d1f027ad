/* Whether one value is at most another. */
#pragma once

#include "analysis/dataflow/bounds/solver.h"

bool solve_at_most(struct solver *solver, const struct value *small, const struct value *large);
