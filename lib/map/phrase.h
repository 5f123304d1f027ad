/* Lists without repeats, and short texts that are interned, so that nobody has to free them. */
#pragma once

#include "stream/json.h"

/* Each adds to a JSON array what is not in it yet. The second takes the item. */
void add_name(cJSON *list, const char *name);
void add_item(cJSON *list, cJSON *item);

/* A copy that lives as long as the process. Equal texts have one copy. */
const char *phrase_keep(const char *text);

/* Each gives such a copy: of what printf would print, and of the strings of a JSON array. */
const char *phrase(const char *format, ...) G_GNUC_PRINTF(1, 2);
const char *join_names(const cJSON *list, const char *separator);
