/* One job of a batch: a JSON object with all that is needed to audit one target. */
#pragma once

#include "stream/record.h"

/* `options` are for detect. A job that `travels` carries its sources. */
cJSON *job_new(const char *key, const cJSON *target, char **options, bool travels);

/* Audits the target. Writes "begin KEY", the stream, and "end EXIT_CODE", each on its own lines. */
void job_run(const cJSON *job);
