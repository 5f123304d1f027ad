/* Completes an entry's CFG once all its steps have been made. */
#pragma once

#include "analysis/ir/ir.h"

/* Drops the steps that can only end in a revert, marks the checks that are required, and computes
 * reachability. */
void finish_cfg(struct entry *entry);
