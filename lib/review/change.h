/* Compares each contract of a target with what it was. */
#pragma once

#include "solidity/target.h"

/* Adds to `findings`, and gives the status of the family `review`. `earlier` is NULL for a target
 * that is new. `origin` names the earlier state. */
cJSON *review_change(const struct target *earlier, const struct target *later, const char *origin,
                     GPtrArray *findings);
