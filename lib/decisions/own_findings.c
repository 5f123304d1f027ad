#include "decisions/own_findings.h"

#include "decisions/placement.h"
#include "rag/document.h"
#include "solidity/path.h"
#include "solidity/target_record.h"
#include "stream/stream.h"
#include "stream/taxonomy.h"
#include "sys/list.h"

#include <errno.h>

struct reading {
    GPtrArray *targets, *findings;
    GHashTable *ids;
};

/* A stream of findings alone still names its targets. */
static GPtrArray *targets_among(const GPtrArray *records)
{
    GPtrArray *targets = g_ptr_array_new_with_free_func((GDestroyNotify)target_free);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const cJSON, record, records) {
        if (record_kind(record) == KIND_TARGET &&
            g_hash_table_add(names, (char *)json_text(record, "target")))
            g_ptr_array_add(targets, target_from_record(record));
    }
    FOR_EACH (const cJSON, record, records) {
        const char *name = json_string(record, "target");
        if (name && !g_str_equal(name, NO_TARGET) && g_hash_table_add(names, (char *)name))
            g_ptr_array_add(targets, target_resolve(name, &(struct choices){0}));
    }
    return targets;
}

/* Of the title alone, so that it outlasts the fix of the code. Decisions store it: the recipe must
 * never change. */
static const char *new_id(struct reading *reading, const char *title)
{
    g_autofree char *seed = g_strconcat(OWN_FAMILY " ", title, NULL);
    char *id = g_compute_checksum_for_string(G_CHECKSUM_SHA256, seed, -1);
    id[ID_LENGTH] = '\0';
    int namesakes = GPOINTER_TO_INT(g_hash_table_lookup(reading->ids, id));
    g_hash_table_replace(reading->ids, id, GINT_TO_POINTER(namesakes + 1));
    if (!namesakes)
        return id;
    g_autofree char *numbered = g_strdup_printf("%s\n%d", title, namesakes);
    return new_id(reading, numbered);
}

static cJSON *finding_of(struct reading *reading, const char *path, const struct writeup *writeup)
{
    g_autoptr(GError) unlocated = NULL;
    struct placement placement = {reading->targets->len ? reading->targets->pdata[0] : NULL,
                                  {path, writeup->line}};
    if (!place_writeup(writeup, reading->targets, &placement, &unlocated))
        complain("%s:%d: the finding has no place, since %s; add a line \"Location: FILE:LINE\"",
                 path, writeup->line, unlocated->message);
    else if (placement.is_stale)
        complain("%s:%d: the finding's code is not in the sources; it is placed at %s:%d", path,
                 writeup->line, placement.location.file, placement.location.line);
    if (writeup->impact == IMPACT_UNKNOWN)
        complain("%s:%d: the finding is taken for medium; add a line such as \"Severity: high\"",
                 path, writeup->line);

    g_autofree char *type = taxonomy_type_spelled(writeup->type);
    cJSON *finding = finding_new(&(struct finding){
        .target = placement.target ? placement.target->name : NO_TARGET,
        .family = OWN_FAMILY,
        .type = type,
        .impact = writeup->impact == IMPACT_UNKNOWN ? IMPACT_MEDIUM : writeup->impact,
        .location = placement.location,
        .description = writeup->body,
    });
    json_set_string(finding, "id", new_id(reading, writeup->title));
    json_set_string(finding, "title", writeup->title);
    json_set_string(finding, "unlocated", unlocated ? unlocated->message : NULL);
    return finding;
}

static bool read_file(struct reading *reading, const char *path, GError **error)
{
    g_autoptr(GString) bytes = file_read(path, DOCUMENT_LIMIT, error);
    if (!bytes)
        return false;
    g_autofree char *name = g_filename_display_basename(path);
    if (strrchr(name, '.') > name)
        *strrchr(name, '.') = '\0';
    g_autoptr(Writeups) writeups = writeups_parse(name, bytes->str, bytes->len);
    if (!writeups)
        return fail(error, "%s is not text; save it as Markdown in UTF-8", path);

    for (guint i = 0; i < writeups->unused->len; i++)
        complain("%s:%d: this text belongs to no finding, and is left out", path,
                 g_array_index(writeups->unused, int, i));
    FOR_EACH (const struct writeup, writeup, writeups->list)
        g_ptr_array_add(reading->findings, finding_of(reading, path, writeup));
    return true;
}

static bool read_folder(struct reading *reading, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) names = folder_names(folder);
    if (!names)
        return fail(error, "%s cannot be read: %s", folder, g_strerror(errno));
    bool is_read = true;
    FOR_EACH (const char, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!is_read || *name == '.')
            continue;
        if (g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            is_read = read_folder(reading, path, error);
        else if (path_has_extension(name, ".md") || path_has_extension(name, ".markdown"))
            is_read = read_file(reading, path, error);
    }
    return is_read;
}

GPtrArray *own_findings_read(const char *path, const GPtrArray *records, GError **error)
{
    g_autoptr(GPtrArray) targets = targets_among(records), findings = records_new();
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct reading reading = {targets, findings, ids};
    /* Those of an earlier path have taken their ids. */
    FOR_EACH (const cJSON, record, records) {
        if (record_kind(record) == KIND_FINDING && json_is(record, "family", OWN_FAMILY))
            new_id(&reading, json_text(record, "title"));
    }
    if (!(g_file_test(path, G_FILE_TEST_IS_DIR) ? read_folder : read_file)(&reading, path, error))
        return NULL;
    if (findings->len)
        return g_steal_pointer(&findings);
    fail(error, "%s has no finding: begin each with a heading, such as \"# The title\"", path);
    return NULL;
}
