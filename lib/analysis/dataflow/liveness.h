/* Which values bear on what an entry does. */
#pragma once

#include "analysis/ir/ir.h"

/* The first of its values that matters and passes the test, or NULL. */
const struct value *entry_relies_on(const struct entry *entry,
                                    bool (*test)(const struct value *, const void *),
                                    const void *context);

/* The first read of the slot that matters, or NULL. */
const struct value *entry_relies_on_slot(const struct entry *entry, const struct slot *slot);

/* Sets `matters` of an entry's values. */
void mark_live_values(const struct entry *entry);
