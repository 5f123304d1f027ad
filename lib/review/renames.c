#include "review/renames.h"

#include "consensus/identity.h"
#include "solidity/path.h"
#include "solidity/source.h"
#include "sys/list.h"

#include <unistd.h>

/* NULL for a file without contracts. */
static char *contract_names(const char *path)
{
    g_autoptr(Source) source = source_read(path, NULL);
    GString *names = g_string_new(NULL);

    if (source)
        FOR_EACH (const struct span, span, source->contracts)
            g_string_append_printf(names, "%s ", span->name);
    return g_string_free(names, names->len == 0);
}

cJSON *renames_between(const struct snapshot *snapshot, const cJSON *earlier_files,
                       const cJSON *present_files)
{
    g_autoptr(GHashTable) gone = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    cJSON *renames = cJSON_CreateObject();
    const cJSON *file;

    cJSON_ArrayForEach (file, earlier_files) {
        g_autofree char *origin = snapshot_origin(snapshot, file->valuestring);
        char *names =
            origin && access(origin, F_OK) != 0 ? contract_names(file->valuestring) : NULL;

        if (names)
            g_hash_table_insert(gone, names, file->valuestring);
    }
    cJSON_ArrayForEach (file, present_files) {
        g_autofree char *place = path_place(file->valuestring);
        g_autofree char *path = snapshot_path(snapshot, place);
        bool is_new = path && !g_hash_table_contains(snapshot->committed, path);
        g_autofree char *names = is_new && g_hash_table_size(gone) ? contract_names(place) : NULL;
        const char *former = names ? g_hash_table_lookup(gone, names) : NULL;

        if (former && !json_get(renames, former) && snapshot_make_room(snapshot, path))
            cJSON_AddStringToObject(renames, former, path);
    }
    return renames;
}

static void rename_within(const cJSON *renames, cJSON *item)
{
    const char *name = cJSON_IsString(item) ? json_string(renames, item->valuestring) : NULL;

    if (name)
        cJSON_SetValuestring(item, name);
    for (cJSON *child = item->child; child; child = child->next)
        rename_within(renames, child);
}

void renames_apply(const cJSON *renames, cJSON *record)
{
    const char *former = json_text(json_get(record, "location"), "file");
    const char *name = json_string(renames, former);

    /* The id is made from the earlier text, under the later name. */
    bool has_text = name && (access(name, F_OK) == 0 || link(former, name) == 0);
    rename_within(renames, record);
    if (has_text) {
        g_autofree char *id = finding_id(record);

        json_set_string(record, "id", id);
    }
}
