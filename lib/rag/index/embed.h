/* Vectors for texts, from an OpenAI-compatible embeddings endpoint. */
#pragma once

#include <glib.h>

struct embedder {
    const char *base;
    const char *model; /* "" leaves the choice to the server */
    char *key;         /* or NULL */
    char *failure;     /* once this is set, no more requests are made */
};

/* From AUDITAI_EMBED_BASE, _MODEL and _KEY. NULL when no base is set, and in a dry run. */
struct embedder *embedder_from_settings(void);
void embedder_free(struct embedder *embedder);

/* For each text, a GBytes of floats whose length as a vector is 1. Only the start of a long text
 * counts. After a failure, the list is shorter than `texts`. */
GPtrArray *embed(struct embedder *embedder, const GPtrArray *texts);

/* Of two such vectors, each `size` bytes long. */
float vector_similarity(const float *one, const float *other, size_t size);
