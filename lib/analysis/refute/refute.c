/* From findings to claims, by way of the cache, and from proofs back to findings. */
#include "analysis/refute/refute.h"

#include "analysis/program/unit.h"
#include "analysis/refute/provers.h"
#include "compile/relatives.h"
#include "consensus/claim.h"
#include "consensus/identity.h"
#include "solidity/target_record.h"
#include "sys/cache.h"

#define FAMILY "refute"

enum { LINES_IN_REASON = 4 };

/* An unmerged finding, or one source of a merged one. */
struct attempt {
    struct claim claim;
    cJSON *finding, *record;
    struct location location;
    const struct source *source;
    cJSON *proof; /* from the first unit that gave one */
    bool stands;  /* in some unit */
};

static void attempt_free(void *attempt)
{
    cJSON_Delete(((struct attempt *)attempt)->proof);
    g_free(attempt);
}

/* False if no proof could answer the claim. */
static bool add_attempt(GPtrArray *attempts, cJSON *finding, cJSON *record)
{
    struct attempt attempt = {{json_text(finding, "type"), json_text(record, "family"),
                               json_text(record, "check"), json_text(record, "description")},
                              finding,
                              record,
                              finding_location(finding)};

    if (record != finding && json_int(record, "line")) {
        attempt.location.line = json_int(record, "line");
        attempt.location.column = json_int(record, "column");
        attempt.location.end_line = json_int(record, "end_line");
    }
    const cJSON *origin = claim_origin(record);
    if (origin) {
        attempt.claim.type = json_text(origin, "type");
        attempt.location.file = json_text(origin, "file");
        attempt.location.contract = json_string(origin, "contract");
        attempt.location.function = json_string(origin, "function");
    }
    g_ptr_array_add(attempts, g_memdup2(&attempt, sizeof attempt));
    return proof_method_for(&attempt.claim) != NULL;
}

/* A finding falls only with all its sources, so one that cannot be answered spares the work. */
static void add_attempts(GPtrArray *attempts, cJSON *finding)
{
    unsigned before = attempts->len;
    bool can_fall = finding_is_merged(finding) || add_attempt(attempts, finding, finding);
    cJSON *record = NULL;

    if (finding_is_merged(finding))
        cJSON_ArrayForEach (record, json_get(finding, "sources"))
            can_fall =
                can_fall && (finding_is_rejected(record) || add_attempt(attempts, finding, record));
    if (!can_fall)
        g_ptr_array_set_size(attempts, (int)before);
}

static void doubt(GHashTable *doubted, const struct source *source)
{
    if (g_hash_table_add(doubted, (void *)source))
        FOR_EACH (const struct source, import, source->imports)
            doubt(doubted, import);
}

/* A file that did not compile may override or call whatever it imports, so that is in doubt. */
static void find_sources(const struct target *target, const struct build *build,
                         const GPtrArray *attempts)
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
    FOR_EACH (struct attempt, attempt, attempts) {
        g_autofree char *path = g_canonicalize_filename(attempt->location.file, NULL);
        attempt->source = g_hash_table_lookup(by_path, path);
    }
}

static cJSON *try_attempts(const struct unit *unit, const GPtrArray *attempts, GError **error)
{
    g_autoptr(GPtrArray) claims = g_ptr_array_new();
    g_autoptr(Program) program = unit_program(unit, error);

    if (!program)
        return NULL;
    FOR_EACH (struct attempt, attempt, attempts) {
        FOR_EACH (const struct node, file, program->ast->files)
            if (file->source == attempt->source)
                attempt->claim.place = claim_place(&attempt->claim, file, &attempt->location);
        g_ptr_array_add(claims, &attempt->claim);
    }

    return refute_claims(program, claims);
}

static cJSON *verdicts_for(const struct unit *unit, const GPtrArray *attempts, GError **error)
{
    g_autoptr(GChecksum) key = unit_key_new(FAMILY, unit);

    FOR_EACH (const struct attempt, attempt, attempts) {
        const struct location *at = &attempt->location;
        const char *parts[] = {attempt->source->name, attempt->claim.type,
                               attempt->claim.family, attempt->claim.check,
                               attempt->claim.words,  at->function ? at->function : "?"};
        int lines[] = {at->line, at->column, at->end_line};

        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
            key_add(key, parts[i]);
        key_add_bytes(key, lines, sizeof lines);
    }

    cJSON *verdicts = recall_json(key);
    return verdicts ? verdicts : keep_json(key, try_attempts(unit, attempts, error));
}

static void try_in_unit(const struct unit *unit, const GPtrArray *all, GError **error)
{
    g_autoptr(GPtrArray) attempts = g_ptr_array_new();

    FOR_EACH (struct attempt, attempt, all)
        if (g_ptr_array_find(unit->sources, attempt->source, NULL))
            g_ptr_array_add(attempts, attempt);
    if (!attempts->len)
        return;

    g_autoptr(cJSON) verdicts = verdicts_for(unit, attempts, error);
    const cJSON *verdict = verdicts ? verdicts->child : NULL;
    FOR_EACH (struct attempt, attempt, attempts) {
        attempt->stands |= !verdict || cJSON_IsFalse(verdict);
        if (cJSON_IsArray(verdict) && !attempt->proof)
            attempt->proof = cJSON_Duplicate(verdict, true);
        verdict = verdict ? verdict->next : NULL;
    }
}

static char *reason_of(const struct attempt *attempt)
{
    GString *reason = g_string_new("Refuted by program analysis: ");
    const cJSON *line = NULL;
    int count = 0;

    cJSON_ArrayForEach (line, attempt->proof) {
        if (count == LINES_IN_REASON)
            break;
        g_string_append_printf(reason, "%sline %d", count++ ? "; " : "", json_int(line, "line"));
        if (!json_is(line, "file", attempt->source->path))
            g_string_append_printf(reason, " of %s", json_text(line, "file"));
        g_string_append_printf(reason, " %s", json_text(line, "note"));
    }
    if (line)
        g_string_append_printf(reason, "; and %d more", cJSON_GetArraySize(attempt->proof) - count);
    return g_string_free(g_string_append_c(reason, '.'), false);
}

static void reject(cJSON *record, const struct attempt *attempt)
{
    g_autofree char *reason = reason_of(attempt);

    json_set_bool(record, "verified", false);
    json_set_string(record, "verification_reason", reason);
    json_set(record, "proof", cJSON_Duplicate(attempt->proof, true));
}

static void reject_refuted(const GPtrArray *attempts)
{
    g_autoptr(GHashTable) standing = g_hash_table_new(NULL, NULL);

    FOR_EACH (const struct attempt, attempt, attempts)
        if (attempt->stands || !attempt->proof)
            g_hash_table_add(standing, attempt->finding);
    FOR_EACH (const struct attempt, attempt, attempts) {
        if (g_hash_table_contains(standing, attempt->finding))
            continue;
        reject(attempt->record, attempt);
        if (!finding_is_rejected(attempt->finding))
            reject(attempt->finding, attempt);
    }
}

/* Where nothing can be tried every finding stays, so the audit lacks nothing. */
static cJSON *refute_target(const struct target *target, const GPtrArray *attempts)
{
    g_autoptr(Build) build = compile_target(target);
    g_autoptr(GError) error = NULL;

    find_sources(target, build, attempts);
    FOR_EACH (const struct unit, unit, build->units)
        try_in_unit(unit, attempts, error ? NULL : &error);
    reject_refuted(attempts);

    const char *problem = build->problem ? build->problem : error ? error->message : NULL;
    return status_new(target->name, FAMILY, problem ? STATE_SKIPPED : STATE_OK, problem);
}

/* The records of one target, and its attempts. */
struct group {
    const char *name;
    GPtrArray *records, *attempts;
};

static void group_free(void *data)
{
    struct group *group = data;

    g_ptr_array_unref(group->records);
    g_ptr_array_unref(group->attempts);
    g_free(group);
}

/* In the order of the stream. */
static GPtrArray *groups_of(const GPtrArray *records)
{
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *groups = g_ptr_array_new_with_free_func(group_free);

    FOR_EACH (cJSON, record, records) {
        char *name = (char *)json_text(record, "target");
        struct group *group = g_hash_table_lookup(by_name, name);
        enum kind kind = record_kind(record);

        if (kind != KIND_TARGET && kind != KIND_FINDING)
            continue;
        if (!group) {
            group = g_new(struct group, 1);
            *group = (struct group){name, g_ptr_array_new(),
                                    g_ptr_array_new_with_free_func(attempt_free)};
            g_hash_table_insert(by_name, name, group);
            g_ptr_array_add(groups, group);
        }
        g_ptr_array_add(group->records, record);
        if (kind == KIND_FINDING && !finding_is_rejected(record) && !finding_reproduction(record))
            add_attempts(group->attempts, record);
    }
    return groups;
}

GPtrArray *refute_records(const GPtrArray *records)
{
    g_autoptr(GPtrArray) groups = groups_of(records);
    GPtrArray *statuses = g_ptr_array_new();

    FOR_EACH (const struct group, group, groups) {
        g_autoptr(Target) target =
            group->attempts->len ? target_in_stream(group->records, group->name) : NULL;
        g_autoptr(Target) wider = target ? target_with_relatives(target) : NULL;
        cJSON *status = target ? refute_target(wider ? wider : target, group->attempts)
                               : status_new(group->name, FAMILY, STATE_OK, NULL);

        json_set_bool(status, "votes", false);
        g_ptr_array_add(statuses, status);
    }
    return statuses;
}
