/* Hashes of values, by which they are numbered. */
#pragma once

#include "analysis/ir/ir.h"

guint64 value_hash(const struct value *value, bool exact);

guint64 hash_mix(guint64 hash, guint64 part);
