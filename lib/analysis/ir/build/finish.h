/* What can be known of a graph only once all of it stands. */
#pragma once

#include "analysis/ir/ir.h"

/* Drops the steps that can only end in a revert, and finds which steps reach which. */
void finish_cfg(struct entry *entry);
