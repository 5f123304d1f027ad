/* Definitions and uses of storage: which steps write and read each slot. */
#pragma once

#include "analysis/ir/ir.h"

/* Fills `reads` and `writes` of each slot. */
void index_storage_uses(const struct contract *contract);
