/* Lists without repeats, and short texts that are interned, so that nobody has to free them. */
#pragma once

#include "stream/json.h"

/* Each adds to a JSON array what is not in it yet. The second takes the item. */
void add_name(cJSON *list, const char *name);
void add_item(cJSON *list, cJSON *item);

/* The strings of a JSON array in one, which lives as long as the process. */
const char *join_names(const cJSON *list, const char *separator);

/* As g_strdup_printf, but the text lives as long as the process. */
const char *phrase(const char *format, ...) G_GNUC_PRINTF(1, 2);
