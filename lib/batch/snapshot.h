/* A target with all of its sources in one JSON value, for a host that lacks the project. */
#pragma once

#include "stream/record.h"

cJSON *snapshot_make(const cJSON *record);

/* Writes the sources into an empty folder, and returns a target record for that copy. */
cJSON *snapshot_open(const cJSON *snapshot, const char *folder, GError **error);

/* Makes a record about the copy in `folder` speak of the sender's files and target instead. */
void snapshot_translate(const cJSON *snapshot, const char *folder, cJSON *value);
