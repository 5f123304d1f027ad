/* The map as plain text. */
#pragma once

#include "map/map.h"

void map_as_text(GString *out, const struct map *map, unsigned views);
