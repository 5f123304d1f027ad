/* From findings to charges, by way of the cache, and from proofs back to findings. */
#include "analysis/refute.h"
#include "analysis/program.h"
#include "analysis/proofs/proof.h"
#include "consensus/identity.h"
#include "stream/stream.h"
#include "sys/cache.h"

#include <string.h>

#define FAMILY "refute"

enum { LINES_IN_REASON = 4 };

/* An unmerged finding, or one source of a merged one. */
struct suit {
    struct charge charge;
    cJSON *finding, *claim;
    const struct source *source;
    int line;
    cJSON *proof; /* from the first unit that gave one */
    bool stands;  /* in some unit */
};

static void suit_free(void *suit)
{
    cJSON_Delete(((struct suit *)suit)->proof);
    g_free(suit);
}

static void add_suit(GPtrArray *suits, cJSON *finding, cJSON *claim)
{
    struct suit suit = {{json_text(finding, "type"), json_text(claim, "family"),
                         json_text(claim, "check"), json_text(claim, "description")},
                        finding, claim};

    suit.line = json_int(claim, "line") ? json_int(claim, "line") : finding_location(finding).line;
    if (!finding_is_rejected(claim) && prover_for(&suit.charge))
        g_ptr_array_add(suits, g_memdup2(&suit, sizeof suit));
}

static void add_suits(GPtrArray *suits, cJSON *finding)
{
    cJSON *claim = NULL;

    if (!finding_is_merged(finding))
        add_suit(suits, finding, finding);
    else
        cJSON_ArrayForEach (claim, json_get(finding, "sources"))
            add_suit(suits, finding, claim);
}

static void find_sources(const struct target *target, const GPtrArray *suits)
{
    g_autoptr(GHashTable) sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    FOR_EACH (struct source, source, target->sources)
        g_hash_table_insert(sources, g_canonicalize_filename(source->path, NULL), source);
    FOR_EACH (struct suit, suit, suits) {
        g_autofree char *path = g_canonicalize_filename(finding_location(suit->finding).file, NULL);
        suit->source = g_hash_table_lookup(sources, path);
    }
}

/* The innermost declaration that a line lies in. NULL if it lies in two, as on one line of minified
 * code: there is no telling which was meant. */
static const struct node *declaration_at(const struct node *scope, int line)
{
    const struct node *found = NULL;

    FOR_EACH (const struct node, item, scope->items) {
        if (item->kind == NODE_UNKNOWN || item->line > line || node_end_line(item) < line)
            continue;
        if (found)
            return NULL;
        found = item;
    }
    if (!found)
        return scope->kind == NODE_CONTRACT ? scope : NULL;
    return found->kind == NODE_CONTRACT ? declaration_at(found, line) : found;
}

static cJSON *try_suits(const struct unit *unit, const GPtrArray *suits, GError **error)
{
    g_autoptr(GPtrArray) charges = g_ptr_array_new();
    struct ast *ast = unit_ast(unit, error);

    if (!ast)
        return NULL;
    FOR_EACH (struct suit, suit, suits) {
        suit->charge.place = NULL;
        FOR_EACH (const struct node, file, ast->files)
            if (file->source == suit->source)
                suit->charge.place = declaration_at(file, suit->line);
        g_ptr_array_add(charges, &suit->charge);
    }

    cJSON *verdicts = try_charges(ast, charges);
    ast_free(ast);
    return verdicts;
}

static cJSON *verdicts_for(const struct unit *unit, const GPtrArray *suits, GError **error)
{
    g_autoptr(GChecksum) key = unit_key_new(FAMILY, unit);

    FOR_EACH (const struct suit, suit, suits) {
        const char *parts[] = {suit->source->name, suit->charge.type, suit->charge.family,
                               suit->charge.check, suit->charge.words};

        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
            key_add(key, parts[i]);
        key_add_bytes(key, &suit->line, sizeof suit->line);
    }

    cJSON *verdicts = recall_json(key);
    return verdicts ? verdicts : keep_json(key, try_suits(unit, suits, error));
}

static bool try_in_unit(const struct unit *unit, const GPtrArray *all, GError **error)
{
    g_autoptr(GPtrArray) suits = g_ptr_array_new();

    FOR_EACH (struct suit, suit, all)
        if (g_ptr_array_find(unit->sources, suit->source, NULL))
            g_ptr_array_add(suits, suit);
    if (!suits->len)
        return true;

    g_autoptr(cJSON) verdicts = verdicts_for(unit, suits, error);
    const cJSON *verdict = verdicts ? verdicts->child : NULL;
    FOR_EACH (struct suit, suit, suits) {
        suit->stands |= !verdict || cJSON_IsFalse(verdict);
        if (cJSON_IsArray(verdict) && !suit->proof)
            suit->proof = cJSON_Duplicate(verdict, true);
        verdict = verdict ? verdict->next : NULL;
    }
    return verdicts != NULL;
}

static char *reason_of(const struct suit *suit)
{
    GString *reason = g_string_new("Refuted by program analysis: ");
    const cJSON *line = NULL;
    int count = 0;

    cJSON_ArrayForEach (line, suit->proof) {
        if (count == LINES_IN_REASON)
            break;
        g_string_append_printf(reason, "%sline %d", count++ ? "; " : "", json_int(line, "line"));
        if (!json_is(line, "file", suit->source->path))
            g_string_append_printf(reason, " of %s", json_text(line, "file"));
        g_string_append_printf(reason, " %s", json_text(line, "note"));
    }
    if (line)
        g_string_append_printf(reason, "; and %d more", cJSON_GetArraySize(suit->proof) - count);
    return g_string_free(g_string_append_c(reason, '.'), false);
}

static void reject(cJSON *claim, const struct suit *suit)
{
    g_autofree char *reason = reason_of(suit);

    json_set_bool(claim, "verified", false);
    json_set_string(claim, "verification_reason", reason);
    json_set(claim, "proof", cJSON_Duplicate(suit->proof, true));
}

static bool all_rejected(const cJSON *claims)
{
    const cJSON *claim = NULL;

    cJSON_ArrayForEach (claim, claims)
        if (!finding_is_rejected(claim))
            return false;
    return true;
}


static cJSON *refute_target(const struct target *target, const GPtrArray *suits)
{
    g_autoptr(Build) build = compile_target(target);
    g_autoptr(GError) error = NULL;
    unsigned done = 0;

    find_sources(target, suits);
    FOR_EACH (const struct unit, unit, build->units)
        done += try_in_unit(unit, suits, error ? NULL : &error);
    FOR_EACH (const struct suit, suit, suits) {
        if (suit->stands || !suit->proof)
            continue;
        reject(suit->claim, suit);
        if (suit->claim != suit->finding && all_rejected(json_get(suit->finding, "sources")))
            reject(suit->finding, suit);
    }
    return build_status(build, target, FAMILY, done, error);
}

/* The names of the targets in the order of the stream, and for each its suits. */
static GPtrArray *sort_suits(const GPtrArray *records, GHashTable *by_target)
{
    GPtrArray *names = g_ptr_array_new();

    FOR_EACH (cJSON, record, records) {
        char *name = (char *)json_text(record, "target");
        enum kind kind = record_kind(record);

        if (kind != KIND_TARGET && kind != KIND_FINDING)
            continue;
        if (!g_hash_table_contains(by_target, name)) {
            g_hash_table_insert(by_target, name, g_ptr_array_new_with_free_func(suit_free));
            g_ptr_array_add(names, name);
        }
        if (kind == KIND_FINDING && !finding_is_rejected(record))
            add_suits(g_hash_table_lookup(by_target, name), record);
    }
    return names;
}

GPtrArray *refute_records(const GPtrArray *records)
{
    g_autoptr(GHashTable) by_target =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) names = sort_suits(records, by_target);
    GPtrArray *statuses = g_ptr_array_new();

    FOR_EACH (const char, name, names) {
        const GPtrArray *suits = g_hash_table_lookup(by_target, name);
        g_autoptr(Target) target = suits->len ? target_in_stream(records, name) : NULL;
        cJSON *status =
            target ? refute_target(target, suits) : status_new(name, FAMILY, STATE_OK, NULL);

        json_set_bool(status, "votes", false);
        g_ptr_array_add(statuses, status);
    }
    return statuses;
}
