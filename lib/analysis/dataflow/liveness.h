/* Liveness: which values bear on what an entry does. A value is live if a check, a call, a result
 * or a write depends on it. The old value of a running sum, as in `total += x`, is not live, since
 * adding to it decides nothing. */
#pragma once

#include "analysis/ir/ir.h"

/* The first of its live values that passes the test, or NULL. */
const struct value *entry_relies_on(const struct entry *entry,
                                    bool (*test)(const struct value *, const void *),
                                    const void *context);

/* The first live read of the slot, or NULL. */
const struct value *entry_relies_on_slot(const struct entry *entry, const struct slot *slot);

/* Sets `matters` of an entry's live values. It needs number_values. */
void mark_live_values(const struct entry *entry);
