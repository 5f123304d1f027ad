/* The graphs that Graphviz and the page draw, as JSON: {nodes: [NODE], edges: [EDGE]}.
 *
 * A NODE has an `id`, a `label` and a `kind`: that of a mapped contract, or "outside", "open",
 * "restricted" or "internal". With a `contract`, it is or belongs to that mapped contract.
 * An EDGE has `from`, `to`, the `labels` of what is called, and a `kind`: "call", "view", "create",
 * "delegate", "internal" or "inherits". */
#pragma once

#include "map/map.h"

cJSON *graph_new(void);

/* Which contracts call which. */
void graph_add_calls(cJSON *graph, const struct map *map);

void graph_add_inheritance(cJSON *graph, const struct map *map);

/* From one contract's entries that change state, through its functions, to its calls out. */
void graph_add_functions(cJSON *graph, const struct map *map, const struct mapped *mapped);
