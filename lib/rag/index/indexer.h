/* The index of one folder as it is stored, and how it keeps up with the folder. */
#pragma once

#include "rag/index/corpus.h"
#include "rag/index/database.h"
#include "rag/index/embed.h"

/* Opens the corpus's index in the cache, having read the files that changed since it was saved.
 * With an embedder, passages get vectors, as far as it works. If the cache cannot be written, the
 * index lasts for this process. */
void indexer_open(struct database *database, const struct corpus *corpus,
                  struct embedder *embedder);
