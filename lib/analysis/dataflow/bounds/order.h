/* Whether one value is at most another. */
#pragma once

#include "analysis/dataflow/bounds/prover.h"

bool prove_at_most(struct prover *prover, const struct value *small, const struct value *large);
