/* The range of a value. */
#pragma once

#include "analysis/dataflow/bounds/prover.h"

/* Whether it is a cast or arithmetic, whose range follows from those of its operands. */
bool value_is_computed(const struct value *value);

struct range prove_range(struct prover *prover, const struct value *value);

/* The results of an operation, were there no limit to its type. */
struct range prove_true_range(struct prover *prover, const struct value *value);
