/* The map as one page that loads nothing. Its script draws the graphs and filters the tables. */
#pragma once

#include "map/map.h"

void map_as_html(GString *out, const struct map *map, unsigned views);
