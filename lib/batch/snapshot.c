/* A target's sources already import each other by relative names, so a copy needs none of the
 * project's remappings, links or packages. */
#include "batch/snapshot.h"

#include "solidity/config/preference.h"
#include "solidity/path.h"
#include "solidity/target.h"
#include "solidity/target_record.h"
#include "sys/error.h"
#include "sys/list.h"

#include <errno.h>

cJSON *snapshot_make(const cJSON *record)
{
    g_autoptr(Target) target = whole_target_from_record(record);
    cJSON *snapshot = cJSON_CreateObject();
    json_set_string(snapshot, "target", target->name);
    json_set_string(snapshot, "solc", target->solc);
    json_set(snapshot, "preferences", preferences_to_json(target->preferences));
    json_set_string(snapshot, "evm_version", target->evm_version);
    cJSON *sources = json_set(snapshot, "sources", cJSON_CreateObject());
    FOR_EACH (const struct source, source, target->sources) {
        cJSON *entry = cJSON_AddObjectToObject(sources, source->name);
        json_set_string(entry, "path", source->path);
        json_set_string(entry, "text", source->text);
        bool is_other = paths_have(target->scope.out_of_scope, source->path);
        json_set_bool(entry, is_other ? "out_of_scope" : "audited", source->audited);
    }
    return snapshot;
}

static char *write_under(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_canonicalize_filename(name, folder);
    g_autofree char *parent = g_path_get_dirname(path);
    if (!g_str_has_prefix(path, folder) || path[strlen(folder)] != '/')
        fail(error, "the source %s lies outside its snapshot", name);
    else if (g_mkdir_with_parents(parent, 0700) < 0)
        fail(error, "cannot make %s: %s", parent, g_strerror(errno));
    else if (g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, error))
        return g_steal_pointer(&path);
    return NULL;
}

cJSON *snapshot_open(const cJSON *snapshot, const char *folder, GError **error)
{
    g_autoptr(cJSON) record = cJSON_CreateObject();
    json_set_string(record, "kind", "target");
    json_set_string(record, "target", folder);
    json_set_string(record, "solc", json_string(snapshot, "solc"));
    json_set_string(record, "evm_version", json_string(snapshot, "evm_version"));
    if (json_get(snapshot, "preferences"))
        json_set(record, "preferences", cJSON_Duplicate(json_get(snapshot, "preferences"), true));
    cJSON *files = json_set(record, "files", cJSON_CreateArray());
    cJSON *others =
        json_set(json_set(record, "scope", cJSON_CreateObject()), "others", cJSON_CreateArray());

    const cJSON *source;
    cJSON_ArrayForEach (source, json_get(snapshot, "sources")) {
        g_autofree char *path =
            write_under(folder, source->string, json_text(source, "text"), error);
        if (!path)
            return NULL;
        if (cJSON_IsTrue(json_get(source, "audited")))
            json_append_string(files, path);
        else if (cJSON_IsTrue(json_get(source, "out_of_scope")))
            json_append_string(others, path);
    }
    /* As the root of a project, the folder gives the sources the names that they had. */
    g_autofree char *marker = write_under(folder, "package.json", "{}", error);
    return marker ? g_steal_pointer(&record) : NULL;
}

/* The source with the longest name that follows a slash at `text`, or NULL. */
static const cJSON *source_at(const cJSON *snapshot, const char *text)
{
    const cJSON *source, *longest = NULL;
    cJSON_ArrayForEach (source, json_get(snapshot, "sources")) {
        if (*text == '/' && g_str_has_prefix(text + 1, source->string) &&
            (!longest || strlen(source->string) > strlen(longest->string)))
            longest = source;
    }
    return longest;
}

void snapshot_translate(const cJSON *snapshot, const char *folder, cJSON *value)
{
    for (cJSON *child = value->child; child; child = child->next)
        snapshot_translate(snapshot, folder, child);
    if (!cJSON_IsString(value) || !strstr(value->valuestring, folder))
        return;

    g_autoptr(GString) text = g_string_new(NULL);
    const char *rest = value->valuestring;
    for (const char *mention; (mention = strstr(rest, folder));) {
        g_string_append_len(text, rest, mention - rest);
        rest = mention + strlen(folder);
        const cJSON *source = source_at(snapshot, rest);
        g_string_append(text, source ? json_text(source, "path") : json_text(snapshot, "target"));
        rest += source ? 1 + strlen(source->string) : 0;
    }
    cJSON_SetValuestring(value, g_string_append(text, rest)->str);
}
