/* Which steps read and write each part of storage. */
#pragma once

#include "analysis/ir/ir.h"

/* Fills `reads` and `writes` of each slot. */
void index_storage_uses(const struct contract *contract);
