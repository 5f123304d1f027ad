/* Taint analysis: which sources, such as the caller, an argument or the clock, each value is
 * computed from. Direct taint stops at reads of storage and at replies. Transitive taint also
 * passes through their keys and arguments, and through storage from one transaction to the next. */
#pragma once

#include "analysis/ir/ir.h"

/* Carries both kinds of taint from their sources to a fixed point. It needs number_values and
 * index_storage_uses. */
void propagate_taint(const struct contract *contract);

/* Whether any key of a place or state has some of this direct taint. */
bool keyed_by(const struct value *place, unsigned taint);

/* Whether any of its keys is an address. */
bool keyed_by_address(const struct value *place);
