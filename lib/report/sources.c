#include "report/sources.h"

#include "solidity/path.h"
#include "sys/list.h"

#include <stdlib.h>

static bool lies_in(const char *real_path, const char *folder)
{
    g_autofree char *real_folder = realpath(folder, NULL);
    size_t length = real_folder ? strlen(real_folder) : 0;

    return real_folder && g_str_has_prefix(real_path, real_folder) &&
           (real_path[length] == '/' || real_path[length] == '\0');
}

static bool may_quote(const struct entry *entry, const cJSON *target)
{
    const char *file = entry->location.file, *root = json_string(target, "root");
    g_autofree char *real_path = realpath(file, NULL);

    return real_path && path_has_extension(real_path, ".sol") &&
           (lies_in(real_path, entry->target) || lies_in(real_path, root ? root : ".") ||
            json_has_string(json_get(target, "files"), file));
}

void sources_attach(const GPtrArray *entries, const struct coverage *coverage)
{
    g_autoptr(GHashTable) decided = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    FOR_EACH (struct entry, entry, entries) {
        char *key = g_strjoin("\n", entry->target, entry->location.file, NULL);
        void *source = NULL;

        if (!g_hash_table_lookup_extended(decided, key, NULL, &source) &&
            may_quote(entry, coverage_target(coverage, entry->target)))
            source = (void *)source_cached(entry->location.file);
        g_hash_table_insert(decided, key, source);
        entry->source = source;
    }
}
