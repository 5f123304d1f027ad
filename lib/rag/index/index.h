/* Searching the passages of one folder. */
#pragma once

#include "rag/document.h"
#include "rag/index/indexer.h"
#include "rag/query.h"

/* What ranking needs to know of a passage. */
struct item {
    gint64 id;
    const char *path; /* items with equal paths, or equal types, share the pointer */
    const char *type;
    float size;
    float gravity;  /* 1, or less for a bug that is usually minor */
    GBytes *vector; /* or NULL */
};

struct index {
    const struct corpus *corpus;
    struct item *items; /* by path and line, whatever the order in which they were indexed */
    guint count;
    char *problem; /* NULL, or names a file that was left out */

    struct database database;
    sqlite3_stmt *search;
    GStringChunk *strings;
    GHashTable *item_by_id;
    GHashTable *matches_by_term;
    float mean_size;
};

/* The corpus must outlive its index. `embedder` may be NULL. */
struct index *index_open(const struct corpus *corpus, struct embedder *embedder);
void index_close(struct index *index);

/* Sets scores[i] to how well items[i] matches the query's terms. */
void index_score(struct index *index, const struct query *query, float *scores);

struct passage *index_passage(struct index *index, const struct item *item);
