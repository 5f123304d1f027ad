/* Hashes of values, which serve as their value numbers. */
#pragma once

#include "analysis/ir/ir.h"

/* The loose number of a value, from those of its operands. With `exact`, its value number instead,
 * to which number_values must still add when a state was read. */
guint64 value_hash(const struct value *value, bool exact);

guint64 hash_mix(guint64 hash, guint64 part);
