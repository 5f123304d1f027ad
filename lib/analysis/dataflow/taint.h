/* Taint: what each value is computed from, such as the caller, an argument or the clock. */
#pragma once

#include "analysis/ir/ir.h"

/* Carries taint from its sources to all values, and through storage from one call to the next. It
 * needs index_storage_uses. */
void propagate_taint(const struct contract *contract);

/* Whether any key of a place or state has one of these origins. */
bool keyed_by(const struct value *place, unsigned taint);

bool keyed_by_address(const struct value *place);
