/* That a finding is missing does not show that it is fixed. Its file must have been audited to the
 * end by an engine that found it then, or have been removed from a target that was. */
#include "report/baseline/fixed.h"

#include "consensus/identity.h"
#include "report/baseline/counterpart.h"
#include "report/claims.h"
#include "stream/stream.h"
#include "sys/list.h"

/* A file of the present audit. */
struct file {
    const char *target, *typed;
};

struct present {
    GHashTable *files;      /* the key of an earlier file -> struct file */
    GHashTable *statuses;   /* "target family" -> its status */
    GHashTable *standing;   /* "id file", with the key of an earlier file */
    bool has_file_in_place; /* one that has the same path in both audits */
};

static GHashTable *table_new(GDestroyNotify free_value)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

static char *status_key(const char *target, const char *family)
{
    g_autofree char *path = g_canonicalize_filename(target, NULL);

    return g_strjoin("\n", path, family, NULL);
}

/* Gives the key of its earlier counterpart, or NULL. */
static const char *note_file(struct present *present, GHashTable *counterparts, struct file file)
{
    g_autofree char *key = counterpart_key_of(file.target, file.typed);
    const char *earlier = g_hash_table_lookup(counterparts, key);

    present->has_file_in_place |= g_strcmp0(earlier, key) == 0;
    if (earlier)
        g_hash_table_insert(present->files, g_strdup(earlier), g_memdup2(&file, sizeof file));
    return earlier;
}

static void note_ids(const struct present *present, const cJSON *finding, const char *file)
{
    const cJSON *claim;

    for (int by_line = 0; by_line < 2; by_line++) {
        g_autoptr(GPtrArray) ids = finding_earlier_ids(finding, by_line);

        FOR_EACH (const char, id, ids)
            g_hash_table_add(present->standing, g_strjoin("\n", id, file, NULL));
    }
    cJSON_ArrayForEach (claim, json_get(finding, "sources"))
        if (claim_origin(claim))
            g_hash_table_add(present->standing, g_strdup(json_text(claim_origin(claim), "id")));
}

/* A new lock may leave an engine's finding in the stream, refuted. A model's doubt fixes nothing.
 */
static bool is_refuted(const cJSON *finding)
{
    return finding_is_rejected(finding) && cJSON_IsArray(json_get(finding, "proof"));
}

static void note_record(struct present *present, GHashTable *counterparts, const cJSON *record)
{
    const char *target = json_text(record, "target");
    const cJSON *item;

    if (record_kind(record) == KIND_TARGET) {
        cJSON_ArrayForEach (item, json_get(record, "files"))
            if (cJSON_IsString(item))
                note_file(present, counterparts, (struct file){target, item->valuestring});
    } else if (record_kind(record) == KIND_STATUS) {
        g_hash_table_insert(present->statuses, status_key(target, json_text(record, "family")),
                            (void *)record);
        note_file(present, counterparts, (struct file){target, target});
    } else if (record_kind(record) == KIND_FINDING) {
        const char *file =
            note_file(present, counterparts, (struct file){target, finding_location(record).file});

        if (file && !is_refuted(record))
            note_ids(present, record, file);
    }
}

/* One bug may be told under another type, or in its caller, from one audit to the next. */
static bool still_stands(const struct present *present, const cJSON *finding, const char *file)
{
    const char *id = json_text(finding, "id");
    g_autofree char *key = g_strjoin("\n", id, file, NULL);
    const cJSON *claim;

    cJSON_ArrayForEach (claim, json_get(finding, "sources")) {
        const char *origin = json_string(claim_origin(claim), "id");
        g_autofree char *retold = origin ? g_strjoin("\n", origin, file, NULL) : NULL;

        if (origin && (g_hash_table_contains(present->standing, origin) ||
                       g_hash_table_contains(present->standing, retold)))
            return true;
    }
    return g_hash_table_contains(present->standing, key) ||
           g_hash_table_contains(present->standing, id);
}

static bool was_sought(const struct present *present, const cJSON *finding, const char *target)
{
    g_autoptr(GPtrArray) families = families_of(finding);

    FOR_EACH (const char, family, families) {
        g_autofree char *key = status_key(target, family);
        const cJSON *status = g_hash_table_lookup(present->statuses, key);
        const cJSON *types = json_get(status, "types");

        if (status && status_state(status) == STATE_OK &&
            (!types || json_has_string(types, json_text(finding, "type"))))
            return true;
    }
    return false;
}

/* A path that leads nowhere shows a removal only if both audits started in one folder. */
static bool is_removed(const struct present *present, struct file then)
{
    g_autofree char *key = status_key(then.target, "review");

    return (present->has_file_in_place || g_hash_table_contains(present->statuses, key)) &&
           !g_file_test(then.typed, G_FILE_TEST_EXISTS);
}

static cJSON *fixed_new(const cJSON *finding, struct file file)
{
    static const char *const kept[] = {"id",     "type",     "family", "check",
                                       "impact", "location", "title",  "description"};
    cJSON *fixed = cJSON_CreateObject();

    json_set_string(fixed, "kind", "fixed");
    json_set_string(fixed, "target", file.target);
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++)
        if (json_get(finding, kept[i]))
            json_set(fixed, kept[i], cJSON_Duplicate(json_get(finding, kept[i]), true));
    json_set_string(json_get(fixed, "location"), "file", file.typed);
    return fixed;
}

GPtrArray *fixed_records(const GPtrArray *earlier, const GPtrArray *present_records)
{
    g_autoptr(GHashTable) counterparts = counterparts_of(earlier, present_records);
    g_autoptr(GHashTable) files = table_new(g_free), statuses = table_new(NULL);
    g_autoptr(GHashTable) standing = table_new(NULL);
    struct present present = {files, statuses, standing};
    GPtrArray *fixed = records_new();

    FOR_EACH (const cJSON, record, present_records)
        note_record(&present, counterparts, record);
    FOR_EACH (const cJSON, finding, earlier) {
        /* What a change did to access or storage is not undone by being left out of the next. */
        if (record_kind(finding) != KIND_FINDING || !claim_votes(finding) ||
            json_get(finding, "since"))
            continue;

        g_autofree char *key = counterpart_key(finding);
        const struct file then = {json_text(finding, "target"), finding_location(finding).file};
        const struct file *file = g_hash_table_lookup(files, key);

        if (!file && is_removed(&present, then))
            file = &then;
        if (file && !still_stands(&present, finding, key) &&
            was_sought(&present, finding, file->target)) {
            g_ptr_array_add(fixed, fixed_new(finding, *file));
            g_hash_table_add(standing, g_strjoin("\n", json_text(finding, "id"), key, NULL));
        }
    }
    return fixed;
}
