/* What ERC-20 and ERC-4626 promise, tried on each contract that has their functions. */
#pragma once

#include "execution/harm/harm.h"

/* Adds the departures to `harms`. Each trial runs `prelude` from `start`, and the machine is
 * left at `start`. */
void check_standards(struct machine *machine, struct moment start, const GPtrArray *prelude,
                     GPtrArray *harms);
