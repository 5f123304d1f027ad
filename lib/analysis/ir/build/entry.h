/* Lowers one entry from its start to its end. */
#pragma once

#include "analysis/ir/ir.h"

struct entry *build_entry(struct contract *contract, enum entry_kind kind,
                          const struct node *function);
