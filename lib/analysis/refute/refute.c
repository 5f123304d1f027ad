/* From findings to charges, by way of the cache, and from proofs back to findings. */
#include "analysis/refute/refute.h"

#include "analysis/ast/read.h"
#include "analysis/program/unit.h"
#include "analysis/refute/provers.h"
#include "consensus/identity.h"
#include "sys/cache.h"

#define FAMILY "refute"

enum { LINES_IN_REASON = 4 };

/* An unmerged finding, or one source of a merged one. */
struct suit {
    struct charge charge;
    cJSON *finding, *claim;
    struct location location;
    const struct source *source;
    cJSON *proof; /* from the first unit that gave one */
    bool stands;  /* in some unit */
};

static void suit_free(void *suit)
{
    cJSON_Delete(((struct suit *)suit)->proof);
    g_free(suit);
}

/* False if no proof could answer the claim. */
static bool add_suit(GPtrArray *suits, cJSON *finding, cJSON *claim)
{
    struct suit suit = {{json_text(finding, "type"), json_text(claim, "family"),
                         json_text(claim, "check"), json_text(claim, "description")},
                        finding,
                        claim,
                        finding_location(finding)};

    if (claim != finding && json_int(claim, "line")) {
        suit.location.line = json_int(claim, "line");
        suit.location.end_line = json_int(claim, "end_line");
    }
    g_ptr_array_add(suits, g_memdup2(&suit, sizeof suit));
    return prover_for(&suit.charge) != NULL;
}

/* A finding falls only with all its sources, so one that cannot be answered spares the work. */
static void add_suits(GPtrArray *suits, cJSON *finding)
{
    unsigned before = suits->len;
    bool can_fall = finding_is_merged(finding) || add_suit(suits, finding, finding);
    cJSON *claim = NULL;

    if (finding_is_merged(finding))
        cJSON_ArrayForEach (claim, json_get(finding, "sources"))
            can_fall = can_fall && (finding_is_rejected(claim) || add_suit(suits, finding, claim));
    if (!can_fall)
        g_ptr_array_set_size(suits, (int)before);
}

static void doubt(GHashTable *doubted, const struct source *source)
{
    if (g_hash_table_add(doubted, (void *)source))
        FOR_EACH (const struct source, import, source->imports)
            doubt(doubted, import);
}

/* A file that did not compile may override or call whatever it imports, so that is in doubt. */
static void find_sources(const struct target *target, const struct build *build,
                         const GPtrArray *suits)
{
    g_autoptr(GHashTable) by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) compiled = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) doubted = g_hash_table_new(NULL, NULL);

    FOR_EACH (const struct unit, unit, build->units)
        FOR_EACH (struct source, source, unit->sources)
            g_hash_table_add(compiled, source);
    FOR_EACH (const struct source, source, target->sources)
        if (source->audited && !g_hash_table_contains(compiled, source))
            doubt(doubted, source);
    FOR_EACH (struct source, source, target->sources)
        if (!g_hash_table_contains(doubted, source))
            g_hash_table_insert(by_path, g_canonicalize_filename(source->path, NULL), source);
    FOR_EACH (struct suit, suit, suits) {
        g_autofree char *path = g_canonicalize_filename(suit->location.file, NULL);
        suit->source = g_hash_table_lookup(by_path, path);
    }
}

static cJSON *try_suits(const struct unit *unit, const GPtrArray *suits, GError **error)
{
    g_autoptr(GPtrArray) charges = g_ptr_array_new();
    struct ast *ast = unit_ast(unit, error);

    if (!ast)
        return NULL;
    FOR_EACH (struct suit, suit, suits) {
        const struct location *at = &suit->location;

        FOR_EACH (const struct node, file, ast->files)
            if (file->source == suit->source)
                suit->charge.place =
                    charge_place(&suit->charge, file, at->line, at->end_line, at->function);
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
        const struct location *at = &suit->location;
        const char *parts[] = {suit->source->name,  suit->charge.type,
                               suit->charge.family, suit->charge.check,
                               suit->charge.words,  at->function ? at->function : "?"};
        int lines[] = {at->line, at->end_line};

        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
            key_add(key, parts[i]);
        key_add_bytes(key, lines, sizeof lines);
    }

    cJSON *verdicts = recall_json(key);
    return verdicts ? verdicts : keep_json(key, try_suits(unit, suits, error));
}

static void try_in_unit(const struct unit *unit, const GPtrArray *all, GError **error)
{
    g_autoptr(GPtrArray) suits = g_ptr_array_new();

    FOR_EACH (struct suit, suit, all)
        if (g_ptr_array_find(unit->sources, suit->source, NULL))
            g_ptr_array_add(suits, suit);
    if (!suits->len)
        return;

    g_autoptr(cJSON) verdicts = verdicts_for(unit, suits, error);
    const cJSON *verdict = verdicts ? verdicts->child : NULL;
    FOR_EACH (struct suit, suit, suits) {
        suit->stands |= !verdict || cJSON_IsFalse(verdict);
        if (cJSON_IsArray(verdict) && !suit->proof)
            suit->proof = cJSON_Duplicate(verdict, true);
        verdict = verdict ? verdict->next : NULL;
    }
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

static void pass_verdicts(const GPtrArray *suits)
{
    g_autoptr(GHashTable) standing = g_hash_table_new(NULL, NULL);

    FOR_EACH (const struct suit, suit, suits)
        if (suit->stands || !suit->proof)
            g_hash_table_add(standing, suit->finding);
    FOR_EACH (const struct suit, suit, suits) {
        if (g_hash_table_contains(standing, suit->finding))
            continue;
        reject(suit->claim, suit);
        if (!finding_is_rejected(suit->finding))
            reject(suit->finding, suit);
    }
}

/* Where nothing can be tried every finding stays, so the audit lacks nothing. */
static cJSON *refute_target(const struct target *target, const GPtrArray *suits)
{
    g_autoptr(Build) build = compile_target(target);
    g_autoptr(GError) error = NULL;

    find_sources(target, build, suits);
    FOR_EACH (const struct unit, unit, build->units)
        try_in_unit(unit, suits, error ? NULL : &error);
    pass_verdicts(suits);

    const char *problem = build->problem ? build->problem : error ? error->message : NULL;
    return status_new(target->name, FAMILY, problem ? STATE_SKIPPED : STATE_OK, problem);
}

/* The records of one target, and its suits. */
struct docket {
    const char *name;
    GPtrArray *records, *suits;
};

static void docket_free(void *data)
{
    struct docket *docket = data;

    g_ptr_array_unref(docket->records);
    g_ptr_array_unref(docket->suits);
    g_free(docket);
}

/* In the order of the stream. */
static GPtrArray *dockets_of(const GPtrArray *records)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *dockets = g_ptr_array_new_with_free_func(docket_free);

    FOR_EACH (cJSON, record, records) {
        char *name = (char *)json_text(record, "target");
        struct docket *docket = g_hash_table_lookup(by_name, name);
        enum kind kind = record_kind(record);

        if (kind != KIND_TARGET && kind != KIND_FINDING)
            continue;
        if (!docket) {
            docket = g_new(struct docket, 1);
            *docket =
                (struct docket){name, g_ptr_array_new(), g_ptr_array_new_with_free_func(suit_free)};
            g_hash_table_insert(by_name, name, docket);
            g_ptr_array_add(dockets, docket);
        }
        g_ptr_array_add(docket->records, record);
        if (kind == KIND_FINDING && !finding_is_rejected(record))
            add_suits(docket->suits, record);
    }
    return dockets;
}

GPtrArray *refute_records(const GPtrArray *records)
{
    g_autoptr(GPtrArray) dockets = dockets_of(records);
    GPtrArray *statuses = g_ptr_array_new();

    FOR_EACH (const struct docket, docket, dockets) {
        g_autoptr(Target) target =
            docket->suits->len ? target_in_stream(docket->records, docket->name) : NULL;
        cJSON *status = target ? refute_target(target, docket->suits)
                               : status_new(docket->name, FAMILY, STATE_OK, NULL);

        json_set_bool(status, "votes", false);
        g_ptr_array_add(statuses, status);
    }
    return statuses;
}
