/* BM25 over FTS5's postings. The score of a query is the sum of its terms' scores, so FTS5 is asked
 * once for each distinct term, however many of a project's functions use it. */
#include "rag/index/index.h"

#include "stream/record.h"

#include <math.h>
#include <string.h>

enum column { COLUMN_TITLE, COLUMN_TEXT, COLUMN_CUES };

/* BM25's usual constants, and how many words of text one word of a title is worth. */
static const float SATURATION = 1.2F, LENGTH_BIAS = 0.75F, TITLE_WORTH = 4;

/* A smaller folder is imagined to be filled up with unrelated passages. In a folder of one report,
 * no word would otherwise be rare. */
enum { FEWEST_PASSAGES = 100 };

struct match {
    guint item;
    float in_text;
    float as_cue;
};

/* The FTS5 function tally(terms, match): counts the term in the current row, into `match`. */
static void tally(const Fts5ExtensionApi *api, Fts5Context *row, sqlite3_context *result,
                  int count G_GNUC_UNUSED, sqlite3_value **values)
{
    struct match *match = sqlite3_value_pointer(values[0], "match");
    Fts5PhraseIter places;
    int column, offset;
    *match = (struct match){0};
    for (api->xPhraseFirst(row, 0, &places, &column, &offset); column >= 0;
         api->xPhraseNext(row, &places, &column, &offset)) {
        if (column == COLUMN_CUES)
            match->as_cue = 1;
        else
            match->in_text += column == COLUMN_TITLE ? TITLE_WORTH : 1;
    }
    sqlite3_result_null(result);
}

static void prepare_search(struct index *index)
{
    fts5_api *api = NULL;
    g_autoptr(sqlite3_stmt) fetch = database_query(&index->database, "SELECT fts5(?)", NULL);
    sqlite3_bind_pointer(fetch, 1, (void *)&api, "fts5_api_ptr", NULL);
    statement_next(fetch);
    g_assert(api); /* the schema could not have been made without FTS5 */
    api->xCreateFunction(api, "tally", NULL, tally, NULL);
    index->search = database_query(
        &index->database, "SELECT rowid, tally(terms, ?2) FROM terms WHERE terms MATCH ?1", NULL);
}

static float gravity_of(const char *impact)
{
    switch (impact_named(impact)) {
    case IMPACT_INFORMATIONAL:
        return 0.5F;
    case IMPACT_LOW:
        return 0.6F;
    case IMPACT_MEDIUM:
        return 0.8F;
    default:
        return 1;
    }
}

static void load_items(struct index *index)
{
    g_autoptr(sqlite3_stmt) rows = database_query(
        &index->database,
        "SELECT id, path, type, size, vector, impact FROM passages INDEXED BY catalogue"
        " LEFT JOIN vectors USING (digest) ORDER BY path, line",
        NULL);
    GArray *items = g_array_new(FALSE, FALSE, sizeof(struct item));
    double total_size = 0;
    while (statement_next(rows)) {
        const void *vector = sqlite3_column_blob(rows, 4);
        struct item item = {
            .id = sqlite3_column_int64(rows, 0),
            .path = g_string_chunk_insert_const(index->strings, statement_text(rows, 1)),
            .type = g_string_chunk_insert_const(index->strings, statement_text(rows, 2)),
            .gravity = gravity_of(statement_text(rows, 5)),
            .size = (float)sqlite3_column_int(rows, 3) + 1,
            .vector = vector ? g_bytes_new(vector, (gsize)sqlite3_column_bytes(rows, 4)) : NULL,
        };
        g_hash_table_insert(index->item_by_id, GSIZE_TO_POINTER(item.id),
                            GUINT_TO_POINTER(items->len));
        g_array_append_val(items, item);
        total_size += item.size;
    }
    index->count = items->len;
    index->mean_size = (float)(total_size / MAX(items->len, 1));
    index->items = (struct item *)g_array_free(items, FALSE);
}

static char *first_problem(struct index *index)
{
    g_autoptr(sqlite3_stmt) problems =
        database_query(&index->database,
                       "SELECT count(*), problem, min(path) FROM files WHERE problem != ''", NULL);
    statement_next(problems);
    int count = sqlite3_column_int(problems, 0);
    if (count > 1)
        return g_strdup_printf("%s (and %d more)", statement_text(problems, 1), count - 1);
    return g_strdup(count ? statement_text(problems, 1) : index->corpus->problem);
}

struct index *index_open(const struct corpus *corpus, struct embedder *embedder)
{
    struct index *index = g_new0(struct index, 1);
    index->corpus = corpus;
    index->strings = g_string_chunk_new(4096);
    index->item_by_id = g_hash_table_new(NULL, NULL);
    index->matches_by_term =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    indexer_open(&index->database, corpus, embedder);
    prepare_search(index);
    load_items(index);
    index->problem = first_problem(index);
    return index;
}

void index_close(struct index *index)
{
    for (guint i = 0; i < index->count; i++)
        g_bytes_unref(index->items[i].vector);
    g_free(index->items);
    g_free(index->problem);
    sqlite3_finalize(index->search);
    database_close(&index->database);
    g_string_chunk_free(index->strings);
    g_hash_table_unref(index->item_by_id);
    g_hash_table_unref(index->matches_by_term);
    g_free(index);
}

static float rarity(const struct index *index, guint having)
{
    return logf((float)(MAX(index->count, FEWEST_PASSAGES) + 1) / ((float)having + 0.5F));
}

static void turn_counts_into_scores(const struct index *index, GArray *list)
{
    struct match *matches = (struct match *)list->data;
    guint texts = 0, cues = 0;
    for (guint i = 0; i < list->len; i++) {
        texts += matches[i].in_text > 0;
        cues += matches[i].as_cue > 0;
    }
    float text_rarity = rarity(index, texts), cue_rarity = rarity(index, cues);
    for (guint i = 0; i < list->len; i++) {
        float count = matches[i].in_text;
        float length = index->items[matches[i].item].size / index->mean_size;
        float damping = SATURATION * (1 - LENGTH_BIAS + LENGTH_BIAS * length);
        matches[i].in_text = text_rarity * count * (SATURATION + 1) / (count + damping);
        matches[i].as_cue *= cue_rarity;
    }
}

static const GArray *matches_of(struct index *index, const char *words)
{
    GArray *matches = g_hash_table_lookup(index->matches_by_term, words);
    if (matches)
        return matches;

    matches = g_array_new(FALSE, FALSE, sizeof(struct match));
    struct match match;
    g_autofree char *phrase = g_strconcat("\"", words, "\"", NULL);
    statement_bind(index->search, TEXTS(phrase));
    sqlite3_bind_pointer(index->search, 2, &match, "match", NULL);
    while (statement_next(index->search)) {
        void *id = GSIZE_TO_POINTER(sqlite3_column_int64(index->search, 0));
        match.item = GPOINTER_TO_UINT(g_hash_table_lookup(index->item_by_id, id));
        g_array_append_val(matches, match);
    }
    turn_counts_into_scores(index, matches);
    g_hash_table_insert(index->matches_by_term, g_strdup(words), matches);
    return matches;
}

void index_score(struct index *index, const struct query *query, float *scores)
{
    memset(scores, 0, index->count * sizeof *scores);
    GHashTableIter terms;
    g_hash_table_iter_init(&terms, query->terms);
    for (const struct term *term; g_hash_table_iter_next(&terms, NULL, (void **)&term);) {
        const GArray *matches = matches_of(index, term->words);
        for (guint i = 0; i < matches->len; i++) {
            const struct match *match = &g_array_index(matches, struct match, i);
            scores[match->item] += term->in_text * match->in_text + term->as_cue * match->as_cue;
        }
    }

    /* Of the many things that code resembles, the grave ones should be read first. */
    for (guint i = 0; query->is_code && i < index->count; i++)
        scores[i] *= index->items[i].gravity;
}

struct passage *index_passage(struct index *index, const struct item *item)
{
    g_autoptr(sqlite3_stmt) row = database_query(
        &index->database,
        "SELECT line, title, swc, cwe, cues, text, impact FROM passages WHERE id = ?", NULL);
    sqlite3_bind_int64(row, 1, item->id);
    statement_next(row);
    struct passage passage = {
        .path = g_strdup(item->path),
        .type = g_strdup(item->type),
        .line = sqlite3_column_int(row, 0),
        .title = g_strdup(statement_text(row, 1)),
        .impact = g_strdup(statement_text(row, 6)),
        .swc = g_strdup(statement_text(row, 2)),
        .cwe = g_strdup(statement_text(row, 3)),
        .cues = g_strdup(statement_text(row, 4)),
        .text = g_strdup(statement_text(row, 5)),
    };
    return g_memdup2(&passage, sizeof passage);
}
