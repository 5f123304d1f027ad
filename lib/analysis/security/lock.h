/* Whether what one write has put in storage makes a check fail. */
#pragma once

#include "analysis/dataflow/guard.h"

/* Whether it is the same in every call: a constant, the hash of one, or this contract's address. */
bool value_is_fixed(const struct value *value);

/* Whether the write leaves something known in its place: a constant, an address, the block's time
 * or number, a bit that is set, a count above zero, or a flag that was clear and is flipped. */
bool write_leaves_mark(const struct step *write);

/* A predicate_test: whether the predicate is false for as long as that write stands. */
bool fails_under(const struct predicate *predicate, const void *write);
