/* Numbers that say how often a loop runs, which the gas of a block keeps small. */
#pragma once

#include "analysis/ir/ir.h"

/* Whether a loop of the entry counts up to the value, from zero or from some start. */
bool value_counts_rounds(const struct value *value, const struct entry *entry);
