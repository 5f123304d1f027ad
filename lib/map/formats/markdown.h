/* The map as GitHub Flavored Markdown. */
#pragma once

#include "map/map.h"

void map_as_markdown(GString *out, const struct map *map, unsigned views);
