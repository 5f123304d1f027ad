#include "decisions/judged_code.h"

#include "consensus/identity.h"
#include "decisions/reach.h"
#include "solidity/token.h"
#include "sys/list.h"

enum { DIGEST_LENGTH = 16 };

struct digest {
    GChecksum *hash;
    GHashTable *unused; /* name -> its definitions, until it is used */
    GPtrArray *used;    /* of struct definition, in order of first use */
};

static void note_use(struct digest *digest, struct token word)
{
    g_autofree char *name = token_text(word);
    void *definitions;

    if (g_hash_table_steal_extended(digest->unused, name, NULL, &definitions))
        g_ptr_array_extend_and_steal(digest->used, definitions);
}

/* A name after a dot is another contract's, and one after `function` is only declared. */
static bool may_be_a_use(struct token before_last, struct token last)
{
    if (token_is(last, "."))
        return token_is(before_last, "super") || token_is(before_last, "this");
    return !token_is(last, "function") && !token_is(last, "modifier");
}

static void add_span(struct digest *digest, const struct source *source, const struct span *span)
{
    struct scanner scanner = scanner_on(source->text + span->start, span->end - span->start);
    struct token none = {TOKEN_END, ""}, before_last = none, last = none;

    for (struct token token; (token = scan_code(&scanner)).kind != TOKEN_END;) {
        g_checksum_update(digest->hash, (const guchar *)token.start, (gssize)token.length);
        g_checksum_update(digest->hash, (const guchar *)"", 1);
        if (token.kind == TOKEN_WORD && last.kind != TOKEN_END && may_be_a_use(before_last, last))
            note_use(digest, token);
        before_last = last;
        last = token;
    }
}

static char *digest_of(const struct source *source, const struct span *span)
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    g_autoptr(GPtrArray) used = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) unused =
        definitions_in_reach(source, span->kind == SPAN_CONTRACT ? span : span->contract);
    struct digest digest = {hash, unused, used};

    add_span(&digest, source, span);
    FOR_EACH (const struct definition, definition, used)
        add_span(&digest, definition->source, definition->span);
    return g_strndup(g_checksum_get_string(hash), DIGEST_LENGTH);
}

static bool has_names(const struct span *function, const struct location *at)
{
    return g_str_equal(function->name, at->function) &&
           (!at->contract || !function->contract ||
            g_str_equal(function->contract->name, at->contract));
}

/* The lines of a saved stream may have moved since, so the names go first when they differ. */
static const struct span *span_of(const struct source *source, const cJSON *finding)
{
    struct identity identity = finding_identity(finding);
    struct location at = finding_location(finding);
    bool is_in_place = json_is(finding, "id", identity.id) || !at.function ||
                       (identity.function && has_names(identity.function, &at));

    if (!is_in_place)
        FOR_EACH (const struct span, function, source->functions) {
            if (has_names(function, &at))
                return function;
        }
    if (identity.function)
        return identity.function;
    /* A variable moves when others change, and one move that was accepted excuses no other. */
    if (json_is(finding, "type", "storage_layout"))
        return identity.contract;
    return identity.contract && identity.contract->line == at.line ? identity.contract : NULL;
}

const char *judged_code(const cJSON *finding)
{
    static GHashTable *by_span;
    const struct source *source = source_cached(finding_identity(finding).path);
    const struct span *span = source ? span_of(source, finding) : NULL;

    if (!by_span)
        by_span = g_hash_table_new(NULL, NULL);
    if (span && !g_hash_table_contains(by_span, span))
        g_hash_table_insert(by_span, (void *)span, digest_of(source, span));
    return g_hash_table_lookup(by_span, span);
}
