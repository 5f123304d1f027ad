/* The way back from an id, which is a hash, to its finding. Each function that looks for one gives
 * what decision_on would, or NULL. */
#pragma once

#include "stream/record.h"

/* Among the findings of a stream. */
cJSON *recall_from_stream(const char *id, const GPtrArray *records);

/* By trying each type at each place, if the working directory is a project. It needs no audit to
 * have run here, as when the id comes from CI. */
cJSON *recall_from_project(const char *id);

/* Among the findings that were reported lately, which the cache holds. */
cJSON *recall_from_reports(const char *id);
void recall_remember(const GPtrArray *findings);
