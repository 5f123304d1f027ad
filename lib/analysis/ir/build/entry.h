/* Lowers one entry from its start to its end. */
#pragma once

#include "analysis/ir/ir.h"

/* `selectors` maps eight hexadecimal digits to the name of a function, for low-level calls. */
struct entry *build_entry(struct contract *contract, enum entry_kind kind,
                          const struct node *function, GHashTable *selectors);
