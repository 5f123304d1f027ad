/* Known bugs, read from NDJSON, and the places at which a finding counts as having found one. */
#pragma once

#include "stream/json.h"

struct label {
    cJSON *record;
    const char *type;
    char *file;         /* as the user would type it from the working directory */
    GPtrArray *matches; /* each alert key that finds this bug */
};

/* A list of struct label, without those of type "other". Their paths are relative to `path`. */
GPtrArray *labels_read(const char *path, GError **error);

/* The same for all findings of one type in one function, or on one line outside any. */
char *alert_key(const char *type, const char *file, int line);
