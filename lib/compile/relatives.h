/* --scope says which files are reported on. What they do still depends on their bases, their heirs
 * and their users, so analysis takes those as audited too, and drops what it finds there. */
#pragma once

#include "solidity/target.h"

/* The target with the files outside its scope that import it or that it imports, as far as they
 * compile. NULL if there are none. */
struct target *target_with_relatives(const struct target *target);

/* Removes from a list that owns them the findings that lie in files outside the scope. */
void drop_out_of_scope(GPtrArray *findings, const struct target *target);
