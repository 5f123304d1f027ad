/* Where indexes are kept: the cache's "index" folder. */
#pragma once

#include "rag/index/database.h"
#include "rag/index/embed.h"

/* One for each folder of Markdown, embeddings model (`embedder` may be NULL) and version. */
char *index_file_path(const char *folder, const struct embedder *embedder, const char *version);

/* Marks it as just used. */
void index_file_touch(const char *path);

/* Saves it, or warns once, and removes the least recently used others past cache_limit(). The
 * caller holds the lock on the path. */
void index_file_save(struct database *database, const char *path);
