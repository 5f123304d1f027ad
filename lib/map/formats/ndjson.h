/* The map's records, one a line. */
#pragma once

#include "map/map.h"

void map_as_ndjson(GString *out, const struct map *map, unsigned views);
