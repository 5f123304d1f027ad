/* Ranking the passages of several indexes by the best that each does in any of many queries. */
#pragma once

#include "rag/index/index.h"

struct hit {
    struct index *index;
    const struct item *item;
    float score;
    const void *origin; /* of the query in which it did best */
    float standing;     /* the score, less for each better hit of its kind */
};

typedef struct ranking Ranking;

/* The first of the indexes is the bundled one. */
struct ranking *ranking_new(const GPtrArray *indexes);
void ranking_free(struct ranking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranking, ranking_free)

/* Returns false if the query's vector is not as long as the passages', and so was not used. */
bool ranking_add(struct ranking *ranking, const struct query *query, const void *origin);

/* A list of struct hit, best first, of all that matched. So that the top is not five ways of
 * saying one thing, its standing is its score multiplied by `decay` for each better hit of its
 * kind: a bundled entry of its type, or a passage of its report. Only `most_of_a_kind` are kept. */
GArray *ranking_hits(const struct ranking *ranking, float decay, guint most_of_a_kind);
