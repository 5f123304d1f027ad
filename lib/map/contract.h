/* All that the map says of one contract, as the records of auditai-map(1). */
#pragma once

#include "analysis/program/program.h"
#include "map/map.h"
#include "map/names.h"

/* It adds to `cut` the entries that were too large to analyse. */
struct mapped *map_contract(struct program *program, const struct node *node, bool is_asked_for,
                            const struct names *names, cJSON *cut);

void mapped_free(struct mapped *mapped);
