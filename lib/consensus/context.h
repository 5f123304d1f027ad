/* Gives merged findings their `rag_sources`, from the context records of the stream. */
#pragma once

#include "consensus/identity.h"

/* Indexes context records, which must outlive the result. */
GHashTable *contexts_index(const GPtrArray *records);

void contexts_attach(GHashTable *contexts, cJSON *finding, const struct identity *identity);
