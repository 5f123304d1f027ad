#include "solidity/target_record.h"

#include "solidity/config/preference.h"
#include "solidity/path.h"
#include "solidity/scope/repeats.h"
#include "stream/stream.h"
#include "sys/list.h"

#include <unistd.h>

static void append(cJSON *record, const char *key, const char *text)
{
    cJSON *list = json_get(record, key);
    json_append_string(list ? list : json_set(record, key, cJSON_CreateArray()), text);
}

/* A file that several projects of a monorepo share is several sources, and is listed once. */
static void append_sources(cJSON *record, const struct target *target)
{
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (const struct source, source, target->sources) {
        if (source->audited && g_hash_table_add(told, source->path))
            append(record, "files", source->path);
    }
    FOR_EACH (const struct source, source, target->sources) {
        if (!source->is_stand_in && g_hash_table_add(told, source->path))
            append(record, "imports", source->path);
        if (source->problem && g_hash_table_add(told, source->problem))
            append(record, "problems", source->problem);
    }
}

static void append_scope(cJSON *record, const struct target *target)
{
    cJSON *scope = json_set(record, "scope", cJSON_CreateObject());
    json_set_string(scope, "file", target->scope_path);
    FOR_EACH (const char, path, target->scope.out_of_scope) {
        append(scope, "others", path);
        append(record, "left_out", path);
    }
}

cJSON *target_record(const struct target *target)
{
    cJSON *record = cJSON_CreateObject();
    json_set_string(record, "kind", "target");
    json_set_string(record, "target", target->name);
    json_set_string(record, "root", target->root);
    append_sources(record, target);
    FOR_EACH (const char, path, target->manifests)
        append(record, "manifests", path);
    FOR_EACH (const char, path, target->scope.left_out)
        append(record, "left_out", path);
    if (target->scope_path)
        append_scope(record, target);
    for (char **remapping = target->user_remappings; remapping && *remapping; remapping++)
        append(record, "remappings", *remapping);
    json_set_string(record, "solc", target->solc);
    json_set_string(record, "evm_version", target->evm_version);
    return record;
}

/* The strings stay the record's. */
static GPtrArray *strings_of(const cJSON *record, const char *key)
{
    GPtrArray *strings = g_ptr_array_new_null_terminated(1, NULL, true);
    const cJSON *item;
    cJSON_ArrayForEach (item, json_get(record, key)) {
        if (cJSON_IsString(item))
            g_ptr_array_add(strings, item->valuestring);
    }
    return strings;
}

struct target *target_from_record(const cJSON *record)
{
    g_autoptr(GPtrArray) files = strings_of(record, "files");
    g_autoptr(GPtrArray) remappings = strings_of(record, "remappings");
    struct choices choices = {.remappings = (char **)remappings->pdata,
                              .solc = (char *)json_string(record, "solc"),
                              .evm_version = (char *)json_string(record, "evm_version")};
    const char *name = json_text(record, "target");
    struct target *target = json_get(record, "files") ? target_of_files(name, files, &choices)
                                                      : target_resolve(name, &choices);
    g_autoptr(GPtrArray) others = strings_of(json_get(record, "scope"), "others");
    FOR_EACH (const char, path, others)
        g_ptr_array_add(target->scope.out_of_scope, g_strdup(path));
    if (json_get(record, "preferences")) {
        g_clear_pointer(&target->preferences, g_ptr_array_unref);
        target->preferences = preferences_from_json(json_get(record, "preferences"));
        target->has_given_preferences = true;
    }
    return target;
}

struct target *whole_target_from_record(const cJSON *record)
{
    g_autoptr(Target) target = target_from_record(record);
    const GPtrArray *others = target->scope.out_of_scope;
    return others->len && !target->problem ? target_widened(target, others)
                                           : g_steal_pointer(&target);
}

struct target *target_in_stream(const GPtrArray *records, const char *name)
{
    FOR_EACH (const cJSON, record, records) {
        if (record_kind(record) == KIND_TARGET && json_is(record, "target", name))
            return target_from_record(record);
    }
    return target_resolve(name, &(struct choices){0});
}

/* A failure from further up the pipe is passed on, or the audit would read as complete. */
static void read_targets(GPtrArray *targets)
{
    if (isatty(STDIN_FILENO))
        die(EXIT_UNUSABLE, "name a file or folder, or pipe in the output of `auditai targets`");
    g_autoptr(Reader) reader = reader_new(STDIN_FILENO, NULL);
    for (cJSON *record; (record = reader_next(reader)); cJSON_Delete(record)) {
        if (record_kind(record) == KIND_TARGET)
            g_ptr_array_add(targets, target_from_record(record));
        else if (record_kind(record) == KIND_STATUS && status_is_failure(record))
            stream_write(record);
    }
}

GPtrArray *targets_for_engine(char **paths)
{
    GPtrArray *targets = g_ptr_array_new_with_free_func((GDestroyNotify)target_free);
    if (!paths || !*paths) {
        read_targets(targets);
        return targets;
    }
    const struct choices none = {0};
    g_autoptr(GPtrArray) distinct = paths_without_repeats(paths, &none);
    FOR_EACH (const char, path, distinct)
        g_ptr_array_add(targets, target_resolve(path, &none));
    return targets;
}

GPtrArray *targets_in_scope(char **paths, const char *scope_path)
{
    if (!scope_path)
        return targets_for_engine(paths);
    if (!*paths)
        die(EXIT_UNUSABLE, "--scope needs a path; for records, give it to `auditai targets`");
    g_autoptr(GError) error = NULL;
    g_autoptr(ScopeFile) file = scope_file_read(scope_path, &error);
    if (!file)
        die(EXIT_UNUSABLE, "%s", error->message);

    const struct choices choices = {.scope_file = file};
    GPtrArray *targets = g_ptr_array_new_with_free_func((GDestroyNotify)target_free);
    g_autoptr(GPtrArray) distinct = paths_without_repeats(paths, &choices);
    FOR_EACH (const char, path, distinct) {
        g_autoptr(Target) target = target_resolve(path, &choices);
        if (!target->is_void)
            g_ptr_array_add(targets, g_steal_pointer(&target));
    }
    g_free(scope_file_tell_unmatched(file));
    if (!targets->len)
        die(EXIT_UNUSABLE, "%s lists none of the files to audit", scope_path);
    return targets;
}
