/* Where the code lies that a write-up speaks of. */
#pragma once

#include "decisions/writeup.h"
#include "solidity/target.h"

/* It points into the targets. */
struct placement {
    const struct target *target;
    struct location location;
    bool is_stale; /* placed by its words alone, since none of its code is in the sources */
};

/* By its code blocks, else by a file and line that it gives, else by a function that it names.
 * The error says why there is no one such place. */
bool place_writeup(const struct writeup *writeup, const GPtrArray *targets,
                   struct placement *placement, GError **error);
