/* Fusing the scores of words and of vectors, and spreading the top hits over kinds of bug. */
#include "rag/index/ranking.h"

#include "sys/list.h"

#include <math.h>

/* Models differ in the range of their cosines, so nearness is counted in standard deviations above
 * the mean. Each is worth this share of the best score that words earned: less for code, whose
 * shapes say more than a model of prose can see. */
static const float DEVIATION_IN_PROSE = 0.25F, DEVIATION_IN_CODE = 0.05F;

/* Each array has a place for every item of every index, in order. */
struct ranking {
    const GPtrArray *indexes;
    guint count;
    struct hit *best;
    float *scores;
    float *cosines;
};

struct ranking *ranking_new(const GPtrArray *indexes)
{
    struct ranking *ranking = g_new0(struct ranking, 1);
    ranking->indexes = indexes;
    FOR_EACH (const struct index, index, indexes)
        ranking->count += index->count;
    ranking->scores = g_new(float, ranking->count + 1);
    ranking->cosines = g_new(float, ranking->count + 1);
    ranking->best = g_new(struct hit, ranking->count + 1);

    struct hit *next = ranking->best;
    FOR_EACH (struct index, index, indexes) {
        for (guint i = 0; i < index->count; i++)
            *next++ = (struct hit){index, &index->items[i]};
    }
    return ranking;
}

void ranking_free(struct ranking *ranking)
{
    g_free(ranking->best);
    g_free(ranking->scores);
    g_free(ranking->cosines);
    g_free(ranking);
}

static bool add_nearness(struct ranking *ranking, GBytes *vector, float share)
{
    gsize size;
    const float *wanted = g_bytes_get_data(vector, &size);
    double sum = 0, squares = 0;
    float top_score = 1;
    for (guint i = 0; i < ranking->count; i++) {
        GBytes *other = ranking->best[i].item->vector;
        if (!other || g_bytes_get_size(other) != size)
            return false;
        float cosine = vector_similarity(wanted, g_bytes_get_data(other, NULL), size);
        ranking->cosines[i] = cosine;
        sum += cosine;
        squares += (double)cosine * cosine;
        top_score = MAX(top_score, ranking->scores[i]);
    }

    double mean = sum / MAX(ranking->count, 1);
    double variance = squares / MAX(ranking->count, 1) - mean * mean;
    if (variance < 1e-9)
        return true;
    double worth = share * top_score / sqrt(variance);
    for (guint i = 0; i < ranking->count; i++)
        ranking->scores[i] += (float)(worth * MAX(0, ranking->cosines[i] - mean));
    return true;
}

bool ranking_add(struct ranking *ranking, const struct query *query, const void *origin)
{
    float *scores = ranking->scores;
    FOR_EACH (struct index, index, ranking->indexes) {
        index_score(index, query, scores);
        scores += index->count;
    }
    float share = query->is_code ? DEVIATION_IN_CODE : DEVIATION_IN_PROSE;
    bool comparable = !query->vector || add_nearness(ranking, query->vector, share);

    for (guint i = 0; i < ranking->count; i++) {
        if (ranking->scores[i] > ranking->best[i].score) {
            ranking->best[i].score = ranking->best[i].standing = ranking->scores[i];
            ranking->best[i].origin = origin;
        }
    }
    return comparable;
}

static int best_first(const void *left, const void *right)
{
    const struct hit *one = left, *other = right;
    return (one->standing < other->standing) - (one->standing > other->standing);
}

/* GLib's sort is stable, so ties stay in the order of the items. */
GArray *ranking_hits(const struct ranking *ranking, float decay, guint most_of_a_kind)
{
    GArray *hits = g_array_new(FALSE, FALSE, sizeof(struct hit));
    g_array_append_vals(hits, ranking->best, ranking->count);
    g_array_sort(hits, best_first);

    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    guint kept = 0;
    for (guint i = 0; i < hits->len; i++) {
        struct hit hit = g_array_index(hits, struct hit, i);
        const char *kind =
            hit.index == ranking->indexes->pdata[0] ? hit.item->type : hit.item->path;
        guint better = GPOINTER_TO_UINT(g_hash_table_lookup(seen, kind));
        if (hit.score > 0 && better < most_of_a_kind) {
            g_hash_table_insert(seen, (char *)kind, GUINT_TO_POINTER(better + 1));
            hit.standing = hit.score * powf(decay, (float)better);
            g_array_index(hits, struct hit, kept++) = hit;
        }
    }
    g_array_sort(g_array_set_size(hits, kept), best_first);
    return hits;
}
