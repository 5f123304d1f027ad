/* The map's graphs in the language of Graphviz. */
#pragma once

#include "map/map.h"

void map_as_dot(GString *out, const struct map *map, unsigned views);
