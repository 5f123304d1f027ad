/* What is to be mapped. Each gives a list that owns its struct target. What cannot be used is told
 * on stderr, and added to `failures` as a status. */
#pragma once

#include "solidity/target.h"

GPtrArray *map_targets_at(char **paths, const struct choices *choices, GPtrArray *failures);

/* From the records of `auditai targets` on stdin. */
GPtrArray *map_targets_read(GPtrArray *failures);
