/* The effects of an entry in brief, so that two ways to the same end can be recognised. */
#pragma once

#include "analysis/ir/ir.h"

/* Steps have the same kind if they change the same slot in the same direction, or pay out, or
 * call the same function. What the caller pays in is a price, and no deed. */
struct deed {
    guint64 kind;
    const struct step *step; /* the first of its kind */
};

/* Of struct deed, sorted by kind. Locks, and steps that no call can reach, are left out. The caller
 * frees the array. */
GArray *entry_deeds(const struct entry *entry);

/* The step that does a deed of this kind, or NULL. */
const struct step *deeds_find(const GArray *deeds, guint64 kind);

unsigned deeds_in_common(const GArray *one, const GArray *other);
