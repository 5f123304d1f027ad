/* From a target or a question to context records: which folders, which queries, how many hits. */
#include "rag/knowledge.h"

#include "rag/context.h"
#include "rag/excerpt.h"
#include "sys/cache.h"
#include "sys/error.h"
#include "sys/list.h"
#include "sys/options.h"
#include "sys/paths.h"

#include <stdlib.h>

enum { ENTRIES_PER_TYPE = 3, REPORTS_SHARE = 5, QUERIES_AT_ONCE = 256 };

/* Code could have any of several bugs, while a person asks about one. */
static const float CODE_DECAY = 0.4F, PROSE_DECAY = 0.9F;

/* A faint match is enough for the best entry of a type, since an engine may report that type.
 * Another entry of the type would be cited beside it, and has to earn that. */
static const float LEAST_LEADING_SCORE = 1, LEAST_FURTHER_SCORE = 10;

struct knowledge {
    GPtrArray *corpora; /* the bundled one first */
    GPtrArray *indexes; /* of the corpora; empty until the cache misses */
    struct embedder *embedder;
};

static void add_corpus(struct knowledge *knowledge, const char *path, GHashTable *seen)
{
    char *real_path = realpath(path, NULL);
    if (real_path && !g_hash_table_add(seen, real_path))
        return;
    g_autoptr(GError) error = NULL;
    struct corpus *corpus = corpus_list(path, &error);
    if (!corpus)
        die(EXIT_UNUSABLE, "cannot use the knowledge folder %s", error->message);
    if (g_hash_table_size(corpus->stamps) == 0)
        complain("the knowledge folder %s has no .md files", path);
    g_ptr_array_add(knowledge->corpora, corpus);
}

struct knowledge *knowledge_open(char *const *folders)
{
    struct knowledge *knowledge = g_new(struct knowledge, 1);
    knowledge->corpora = g_ptr_array_new_with_free_func((GDestroyNotify)corpus_free);
    knowledge->indexes = g_ptr_array_new_with_free_func((GDestroyNotify)index_close);
    knowledge->embedder = embedder_from_settings();

    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    g_autofree char *bundled = data_path("knowledge");
    add_corpus(knowledge, bundled, seen);
    for (; folders && *folders; folders++)
        add_corpus(knowledge, *folders, seen);

    const char *list = setting("AUDITAI_KNOWLEDGE");
    g_auto(GStrv) listed = g_strsplit(list ? list : "", ":", 0);
    for (char **path = listed; *path; path++) {
        if (**path)
            add_corpus(knowledge, *path, seen);
    }
    return knowledge;
}

void knowledge_close(struct knowledge *knowledge)
{
    g_ptr_array_unref(knowledge->indexes);
    g_ptr_array_unref(knowledge->corpora);
    embedder_free(knowledge->embedder);
    g_free(knowledge);
}

static struct ranking *start_ranking(struct knowledge *knowledge)
{
    if (knowledge->indexes->len == 0) {
        FOR_EACH (const struct corpus, corpus, knowledge->corpora)
            g_ptr_array_add(knowledge->indexes, index_open(corpus, knowledge->embedder));
    }
    return ranking_new(knowledge->indexes);
}

static void embed_queries(struct embedder *embedder, const GPtrArray *queries)
{
    g_autoptr(GPtrArray) gists = g_ptr_array_new();
    FOR_EACH (const struct query, query, queries)
        g_ptr_array_add(gists, query->gist);
    g_autoptr(GPtrArray) vectors = embed(embedder, gists);
    for (guint i = 0; i < vectors->len; i++)
        ((struct query *)queries->pdata[i])->vector = g_bytes_ref(vectors->pdata[i]);
}

/* `origins`, if not NULL, has an excerpt for each query. */
static void rank(struct knowledge *knowledge, struct ranking *ranking, const GPtrArray *queries,
                 const struct excerpt *origins)
{
    struct embedder *embedder = knowledge->embedder;
    if (embedder)
        embed_queries(embedder, queries);
    for (guint i = 0; i < queries->len; i++) {
        bool comparable = ranking_add(ranking, queries->pdata[i], origins ? &origins[i] : NULL);
        if (!comparable && embedder && !embedder->failure)
            embedder->failure =
                g_strdup("no vector search: the endpoint's vectors have changed length"
                         " (name the model in AUDITAI_EMBED_MODEL, or clear the cache)");
    }
}

static void append_record(GString *lines, cJSON *record)
{
    json_print_line(lines, record);
    cJSON_Delete(record);
}

/* Cuts the hits down to `limit`. Reports have no cues and so score less on code than entries do;
 * one place in REPORTS_SHARE is kept for them. */
static void keep_best(GArray *hits, const struct index *bundled, guint limit, bool is_for_target)
{
    guint matching_reports = 0, entries = 0, reports = 0, kept = 0;
    for (guint i = 0; i < hits->len; i++)
        matching_reports += g_array_index(hits, struct hit, i).index != bundled;
    guint most_entries = limit - MIN(matching_reports, limit / REPORTS_SHARE);
    guint most_reports = is_for_target ? MAX(1, limit / REPORTS_SHARE) : limit;

    for (guint i = 0; i < hits->len && kept < limit; i++) {
        struct hit hit = g_array_index(hits, struct hit, i);
        float least_score = hit.standing < hit.score ? LEAST_FURTHER_SCORE : LEAST_LEADING_SCORE;
        if (is_for_target && hit.index == bundled && hit.score < least_score)
            continue;
        if (hit.index == bundled ? entries++ < most_entries : reports++ < most_reports)
            g_array_index(hits, struct hit, kept++) = hit;
    }
    g_array_set_size(hits, kept);
}

/* What kept the search from being whole, or NULL. */
static const char *problem_of(const struct knowledge *knowledge)
{
    if (knowledge->embedder && knowledge->embedder->failure)
        return knowledge->embedder->failure;
    FOR_EACH (const struct index, index, knowledge->indexes) {
        if (index->problem)
            return index->problem;
    }
    return NULL;
}

static cJSON *status_of(const char *target, const char *problem, enum state on_problem)
{
    cJSON *status = status_new(target, "rag", problem ? on_problem : STATE_OK, problem);
    json_set_bool(status, "votes", false);
    return status;
}

cJSON *knowledge_for_text(struct knowledge *knowledge, const char *text, guint limit,
                          GString *lines)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(Query) query = query_from_text(valid);
    g_autoptr(GPtrArray) queries = g_ptr_array_new();
    g_ptr_array_add(queries, query);
    g_autoptr(Ranking) ranking = start_ranking(knowledge);
    rank(knowledge, ranking, queries, NULL);

    g_autoptr(GArray) hits =
        ranking_hits(ranking, query->is_code ? CODE_DECAY : PROSE_DECAY, limit);
    struct index *bundled = knowledge->indexes->pdata[0];
    keep_best(hits, bundled, limit, false);
    for (guint i = 0; i < hits->len; i++) {
        const struct hit *hit = &g_array_index(hits, struct hit, i);
        append_record(lines, context_new(QUERY_TARGET, hit, bundled, true));
    }
    return status_of(QUERY_TARGET, problem_of(knowledge), STATE_PARTIAL);
}

/* A few at a time, so that memory does not grow with the project. */
static void rank_excerpts(struct knowledge *knowledge, struct ranking *ranking,
                          const GArray *excerpts)
{
    for (guint done = 0; done < excerpts->len; done += QUERIES_AT_ONCE) {
        const struct excerpt *some = &g_array_index(excerpts, struct excerpt, done);
        g_autoptr(GPtrArray) queries = g_ptr_array_new_with_free_func((GDestroyNotify)query_free);
        for (guint i = 0; i < MIN(QUERIES_AT_ONCE, excerpts->len - done); i++)
            g_ptr_array_add(queries, excerpt_query(&some[i]));
        rank(knowledge, ranking, queries, some);
    }
}

static void search_target(struct knowledge *knowledge, const struct target *target, guint limit,
                          GString *lines)
{
    g_autoptr(GArray) excerpts = excerpts_of(target);
    g_autoptr(Ranking) ranking = start_ranking(knowledge);
    rank_excerpts(knowledge, ranking, excerpts);

    g_autoptr(GArray) hits = ranking_hits(ranking, CODE_DECAY, ENTRIES_PER_TYPE);
    struct index *bundled = knowledge->indexes->pdata[0];
    keep_best(hits, bundled, limit, true);
    for (guint i = 0; i < hits->len; i++) {
        const struct hit *hit = &g_array_index(hits, struct hit, i);
        cJSON *context = context_new(target->name, hit, bundled, false);
        json_set(context, "location", excerpt_location(hit->origin));
        append_record(lines, context);
    }
}

static GChecksum *result_key(const struct knowledge *knowledge, const struct target *target,
                             guint limit)
{
    GChecksum *key = key_new("contexts");
    g_autofree char *taxonomy = data_path("taxonomy.tsv");
    key_add_stamp(key, "/proc/self/exe");
    key_add_stamp(key, taxonomy);
    key_add_bytes(key, &limit, sizeof limit);
    key_add(key, knowledge->embedder ? knowledge->embedder->base : NULL);
    key_add(key, knowledge->embedder ? knowledge->embedder->model : NULL);
    FOR_EACH (const struct corpus, corpus, knowledge->corpora) {
        key_add(key, corpus->path);
        key_add(key, corpus->fingerprint);
        key_add(key, corpus->problem);
    }
    target_add_to_key(target, key);
    return key;
}

cJSON *knowledge_for_target(struct knowledge *knowledge, const struct target *target, guint limit,
                            GString *lines)
{
    if (target->problem)
        return status_of(target->name, target->problem, STATE_FAILED);

    g_autoptr(GChecksum) key = result_key(knowledge, target, limit);
    g_autoptr(GString) result = cache_get(g_checksum_get_string(key));
    const char *problem = NULL;
    if (!result) {
        result = g_string_new(NULL);
        search_target(knowledge, target, limit, result);
        problem = problem_of(knowledge);
        if (!problem)
            cache_put(g_checksum_get_string(key), result->str, result->len);
    }
    g_string_append_len(lines, result->str, (gssize)result->len);
    return status_of(target->name, problem, STATE_PARTIAL);
}
