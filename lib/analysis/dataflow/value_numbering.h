/* Value numbering: values of an entry that are surely equal get the same number, which value_same
 * compares. */
#pragma once

#include "analysis/ir/ir.h"

/* Sets `value_number` of an entry's values, and `stored` of the state that it reads back. */
void number_values(struct entry *entry);
