/* Hits as `context` records. */
#pragma once

#include "rag/index/ranking.h"
#include "stream/json.h"

/* `bundled` is the index of AuditAI's own entries. Their snippets are left out unless `whole`. */
cJSON *context_new(const char *target, const struct hit *hit, struct index *bundled, bool whole);
