/* Value numbering: which values of an entry are surely equal. */
#pragma once

#include "analysis/ir/ir.h"

/* Sets `value_number` of an entry's values, and `stored` of the state that it reads back. */
void number_values(struct entry *entry);
