#include "review/earlier.h"

#include "review/renames.h"
#include "solidity/path.h"
#include "solidity/project.h"
#include "solidity/stage.h"
#include "stream/stream.h"
#include "sys/arguments.h"
#include "sys/list.h"
#include "sys/process.h"

#include <string.h>
#include <unistd.h>

static char *earlier_place(const struct snapshot *snapshot, const char *typed)
{
    g_autofree char *real = path_real(typed);

    return real ? snapshot_path(snapshot, real) : NULL;
}

/* NULL if there was nothing to audit. */
static cJSON *resolve(const char *path, const GPtrArray *options)
{
    g_autoptr(GPtrArray) words = arguments_new("targets", NULL);

    arguments_add_all(words, options);
    arguments_add(words, "--");
    arguments_add(words, path);

    g_autoptr(Outcome) outcome =
        process_run(&(struct command){.argv = (const char *const *)words->pdata});
    const char *line = outcome->output->str;
    g_autoptr(cJSON) record = record_parse(line, strcspn(line, "\n"), NULL);
    return record && record_kind(record) == KIND_TARGET ? g_steal_pointer(&record) : NULL;
}

static cJSON *committed_among(const struct snapshot *snapshot, const cJSON *present_files)
{
    cJSON *files = cJSON_CreateArray();
    const cJSON *file;

    cJSON_ArrayForEach (file, present_files) {
        g_autofree char *path = earlier_place(snapshot, file->valuestring);

        if (path && g_hash_table_contains(snapshot->committed, path))
            json_append_string(files, path);
    }
    return files;
}

/* The user's patterns may name paths of the work tree, so they are not trusted to choose the same
 * files in the snapshot. Those to audit are today's, and the ones that have been removed. */
static cJSON *files_then(const struct snapshot *snapshot, const cJSON *present,
                         const cJSON *resolved)
{
    cJSON *files = committed_among(snapshot, json_get(present, "files"));
    const cJSON *file;

    cJSON_ArrayForEach (file, json_get(resolved, "files")) {
        g_autofree char *origin = snapshot_origin(snapshot, file->valuestring);

        if (origin ? access(origin, F_OK) != 0 : staged_name(file->valuestring) != NULL)
            json_append_string(files, file->valuestring);
    }
    return files;
}

static cJSON *remappings_then(const struct snapshot *snapshot, const cJSON *present)
{
    cJSON *remappings = cJSON_CreateArray();
    const cJSON *item;

    cJSON_ArrayForEach (item, json_get(present, "remappings")) {
        const char *text = item->valuestring, *folder = strchr(text, '=') + 1;
        g_autofree char *moved = earlier_place(snapshot, folder);
        g_autofree char *remapping =
            moved ? g_strdup_printf("%.*s%s%s", (int)(folder - text), text, moved,
                                    g_str_has_suffix(text, "/") ? "/" : "")
                  : g_strdup(text);

        json_append_string(remappings, remapping);
    }
    return remappings;
}

static void add_spelling(cJSON *spellings, const struct snapshot *snapshot,
                         const struct project *project, const char *folder)
{
    g_autofree char *then = snapshot_path(snapshot, folder);
    g_autofree char *typed = project_typed_path(project, folder);

    if (then)
        cJSON_AddStringToObject(spellings, then, typed);
}

static cJSON *target_then(const struct snapshot *snapshot, const cJSON *present,
                          const GPtrArray *options)
{
    const char *name = json_text(present, "target");
    g_autofree char *path = earlier_place(snapshot, name);
    g_autoptr(cJSON) resolved = resolve(path, options);
    g_autoptr(cJSON) record = cJSON_CreateObject();
    g_autoptr(Project) project = project_around(name);

    json_set_string(record, "kind", "target");
    json_set_string(record, "target", path);
    if (!json_set(record, "files", files_then(snapshot, present, resolved))->child)
        return NULL;
    if (json_get(present, "scope")) {
        cJSON *scope = json_set(record, "scope", cJSON_Duplicate(json_get(present, "scope"), true));

        json_set(scope, "others", committed_among(snapshot, json_get(scope, "others")));
    }
    json_set(record, "renames",
             renames_between(snapshot, json_get(record, "files"), json_get(present, "files")));
    json_set(record, "remappings", remappings_then(snapshot, present));
    json_set_string(record, "solc", json_string(present, "solc"));
    json_set_string(record, "evm_version", json_string(present, "evm_version"));
    json_set_string(record, "later", name);
    json_set_string(record, "since", snapshot->commit);

    cJSON *spellings = json_set(record, "spellings", cJSON_CreateObject());
    add_spelling(spellings, snapshot, project, project->named->path);
    add_spelling(spellings, snapshot, project, snapshot->top);
    return g_steal_pointer(&record);
}

static const struct snapshot *snapshot_for(struct earlier *earlier, const char *name,
                                           const char *revision, const GPtrArray *named,
                                           GError **error)
{
    g_autofree char *real = path_real(name);
    g_autofree char *top = real ? checkout_around(real) : NULL;

    if (!top) {
        fail(error, "--since needs a git repository, and %s lies in none", name);
        return NULL;
    }
    FOR_EACH (const struct snapshot, snapshot, earlier->snapshots)
        if (g_str_equal(snapshot->top, top))
            return snapshot;

    struct snapshot *snapshot = snapshot_new(top, revision, named, error);
    if (snapshot)
        g_ptr_array_add(earlier->snapshots, snapshot);
    return snapshot;
}

struct earlier *earlier_new(const GPtrArray *present, const char *revision,
                            const GPtrArray *options, GError **error)
{
    g_autoptr(Earlier) earlier = g_new(struct earlier, 1);
    g_autoptr(GPtrArray) named = paths_new();

    *earlier = (struct earlier){records_new(),
                                g_ptr_array_new_with_free_func((GDestroyNotify)snapshot_free)};
    FOR_EACH (const cJSON, record, present)
        if (record_kind(record) == KIND_TARGET)
            g_ptr_array_add(named, path_place(json_text(record, "target")));
    FOR_EACH (const cJSON, record, present) {
        if (record_kind(record) != KIND_TARGET)
            continue;

        const struct snapshot *snapshot =
            snapshot_for(earlier, json_text(record, "target"), revision, named, error);
        if (!snapshot)
            return NULL;

        cJSON *then = target_then(snapshot, record, options);
        if (then)
            g_ptr_array_add(earlier->targets, then);
    }
    return g_steal_pointer(&earlier);
}

void earlier_free(struct earlier *earlier)
{
    g_ptr_array_unref(earlier->targets);
    g_ptr_array_unref(earlier->snapshots);
    g_free(earlier);
}

char *earlier_file(const struct earlier *earlier, const char *path)
{
    FOR_EACH (const struct snapshot, snapshot, earlier->snapshots) {
        g_autofree char *then = earlier_place(snapshot, path);

        if (then && access(then, R_OK) == 0)
            return g_steal_pointer(&then);
    }
    return NULL;
}

static void respell_text(const cJSON *earlier_target, cJSON *item)
{
    g_autoptr(GString) text = g_string_new(item->valuestring);
    const cJSON *spelling;

    if (json_is(earlier_target, "target", text->str))
        g_string_assign(text, json_text(earlier_target, "later"));
    cJSON_ArrayForEach (spelling, json_get(earlier_target, "spellings")) {
        const char *typed = spelling->valuestring;
        g_autofree char *from = g_strconcat(spelling->string, "/", NULL);
        g_autofree char *to = g_strconcat(typed, "/", NULL);

        g_string_replace(text, from, g_str_equal(typed, ".") ? "" : to, 0);
    }
    cJSON_SetValuestring(item, text->str);
}

void earlier_respell(const cJSON *earlier_target, cJSON *record)
{
    if (cJSON_IsString(record))
        respell_text(earlier_target, record);
    for (cJSON *child = record->child; child; child = child->next)
        earlier_respell(earlier_target, child);
}
