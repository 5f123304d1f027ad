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

/* A lock may hold data, such as who has taken it. If the entry has found the place idle, and will
 * make it so again, this is the write that does that; else NULL. That the data differ from the idle
 * value is presumed, so it is no proof. */
const struct step *lock_release(const struct step *write);

/* A predicate_test: whether it demands the value that such a release leaves. */
bool wants_idle(const struct predicate *predicate, const void *release);
