/* The forms in which a map is written. */
#pragma once

#include "map/map.h"

struct map_format {
    const char *name;
    const char *ending;   /* of the files that imply it: a pattern */
    unsigned usual_views; /* what it shows unless others are asked for */
    unsigned possible_views;
    void (*write)(GString *out, const struct map *map, unsigned views);
};

/* The one of that name; or without a name, the one that the path's ending implies; or else text.
 * Either may be NULL. */
const struct map_format *map_format_for(const char *name, const char *path, GError **error);
