/* One job of a batch: a JSON object with all that is needed to audit one target. */
#pragma once

#include "stream/record.h"

/* `options` are for detect, and `settings` stands for all else that decides the result. A job that
 * `travels` carries its sources. Its field "key" is its key in the journal. */
cJSON *job_new(const cJSON *target, char **options, const char *settings, bool travels);

/* Audits the target. Writes "begin KEY", the stream, and "end EXIT_CODE", each on its own lines. */
void job_run(const cJSON *job);
