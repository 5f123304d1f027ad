/* Which terms a text gives, and how much each of them counts. */
#include "rag/query.h"

#include "rag/shapes.h"
#include "rag/words.h"
#include "sys/list.h"

#include <math.h>
#include <string.h>

enum { TERM_LIMIT = 1000, SHORT_QUERY = 8 };

/* In code, what it does says more than what its author called things. */
static const float SHAPE_WEIGHT = 1.5F, CODE_WORD_WEIGHT = 0.5F;

/* Words that any sentence or any function has. */
static const char *const filler[] = {
    "a",      "address", "an",       "and",    "are",      "as",       "at",       "be",
    "bool",   "but",     "by",       "bytes",  "calldata", "can",      "contract", "do",
    "does",   "else",    "external", "false",  "for",      "from",     "function", "has",
    "have",   "how",     "i",        "if",     "in",       "internal", "is",       "it",
    "its",    "memory",  "msg",      "my",     "of",       "on",       "or",       "override",
    "public", "pure",    "require",  "return", "returns",  "sender",   "so",       "string",
    "that",   "the",     "this",     "to",     "true",     "uint",     "uint256",  "256",
    "view",   "virtual", "was",      "what",   "when",     "which",    "why",      "will",
    "with",
};

struct builder {
    GHashTable *terms;
    float weight;
    GString *previous; /* the last word, in prose; NULL in code */
};

static bool is_filler(const char *word)
{
    static GHashTable *set;
    if (!set) {
        set = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t i = 0; i < G_N_ELEMENTS(filler); i++)
            g_hash_table_add(set, (char *)filler[i]);
    }
    return g_hash_table_contains(set, word) || (g_ascii_isalnum(word[0]) && !word[1]);
}

/* A term counts once, at its greatest weight: repetition in code means little. */
static void add_term(GHashTable *terms, const char *words, float in_text, float as_cue)
{
    struct term *term = g_hash_table_lookup(terms, words);
    if (!term) {
        if (g_hash_table_size(terms) >= TERM_LIMIT)
            return;
        term = g_malloc0(sizeof *term + strlen(words) + 1);
        g_stpcpy(term->words, words);
        g_hash_table_insert(terms, term->words, term);
    }
    term->in_text = MAX(term->in_text, in_text);
    term->as_cue = MAX(term->as_cue, as_cue);
}

/* Two words in a row may be a phrase, or an identifier spelled out, as in "flash loan". */
static void add_pair(struct builder *builder, const char *word)
{
    const char *previous = builder->previous->str;
    if (*previous && !is_filler(previous) && !is_filler(word)) {
        g_autofree char *phrase = g_strconcat(previous, " ", word, NULL);
        g_autofree char *joined = g_strconcat(previous, word, NULL);
        add_term(builder->terms, phrase, builder->weight / 2, 0);
        add_term(builder->terms, joined, builder->weight / 2, builder->weight);
    }
    g_string_assign(builder->previous, word);
}

static void add_word(const char *word, enum word_role role, void *data)
{
    struct builder *builder = data;
    if (builder->previous && role != WORD_COMPOUND)
        add_pair(builder, word);
    float weight = role == WORD_PART ? builder->weight / 2 : builder->weight;
    if (!is_filler(word))
        add_term(builder->terms, word, weight, weight);
}

static void add_prose(struct query *query, const char *text, float weight)
{
    g_autoptr(GString) previous = g_string_new(NULL);
    words_visit(text, add_word, &(struct builder){query->terms, weight, previous});
}

/* The words of a long text would otherwise outweigh its cues, and its title. */
static void temper(struct query *query, float weight)
{
    float share =
        sqrtf((float)SHORT_QUERY / (float)MAX(SHORT_QUERY, g_hash_table_size(query->terms)));
    GHashTableIter terms;
    g_hash_table_iter_init(&terms, query->terms);
    for (struct term *term; g_hash_table_iter_next(&terms, NULL, (void **)&term);)
        term->in_text *= weight * share;
}

static struct query *query_new(char *gist)
{
    struct query *query = g_new0(struct query, 1);
    query->terms = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    query->gist = gist;
    return query;
}

static struct query *code_query(const char *text, const char *compact, bool arithmetic_wraps)
{
    struct query *query = query_new(words_of(text));
    query->is_code = true;
    g_autoptr(GPtrArray) shapes = shapes_in(compact, arithmetic_wraps);
    FOR_EACH (const char, shape, shapes) {
        g_autofree char *cue = words_of_cues(shape);
        add_term(query->terms, cue, 0, SHAPE_WEIGHT);
    }
    words_visit(text, add_word, &(struct builder){query->terms, 1});
    temper(query, CODE_WORD_WEIGHT);
    return query;
}

struct query *query_from_code(const char *code, size_t length, bool arithmetic_wraps)
{
    g_autofree char *compact = code_compact(code, length);
    return code_query(compact, compact, arithmetic_wraps);
}

struct query *query_from_text(const char *text)
{
    if (g_regex_match_simple("\\)\\s*[;{]|;\\s*(?:}|$)", text, G_REGEX_MULTILINE, 0)) {
        g_autofree char *compact = code_compact(text, strlen(text));
        return code_query(text, compact, true);
    }
    struct query *query = query_new(g_strdup(text));
    add_prose(query, text, 1);
    return query;
}

struct query *query_from_report(const char *title, const char *text)
{
    struct query *query = query_new(NULL);
    add_prose(query, text, 0.3F);
    temper(query, 1);
    add_prose(query, title, 1);
    return query;
}

void query_free(struct query *query)
{
    g_hash_table_unref(query->terms);
    g_free(query->gist);
    g_bytes_unref(query->vector);
    g_free(query);
}
