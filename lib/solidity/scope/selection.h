/* Which files of a target the entries of a scope file mean. */
#pragma once

#include "solidity/scope/scope.h"
#include "solidity/scope/scope_file.h"

/* Narrows the files to those that are listed or given to --include, and notes which entries have
 * matched. The other files go to `out_of_scope`. In a folder, an entry can also name what was set
 * aside, such as a script. */
void scope_select(struct scope *scope, struct scope_file *file, struct project *project,
                  const struct patterns *patterns, bool is_folder);
