/* JSON as models write it: amid prose, with bare line breaks in strings and trailing commas. */
#pragma once

#include "stream/json.h"

/* The object or list that opens at `*at`, or NULL. Either way `*at` moves past what was read. */
cJSON *lenient_json_read(const char **at);

const char *skip_space(const char *at);
