#include "solidity/scope/repeats.h"

#include "solidity/path.h"
#include "sys/list.h"

struct search {
    const struct choices *choices;
    GHashTable *named;   /* from each real path to the first path that leads there */
    GHashTable *audited; /* from a named folder to the set of its real files, found on first need */
};

static GHashTable *real_files_of(const char *path, const struct choices *choices)
{
    GHashTable *files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Target) target = target_resolve(path, choices);
    FOR_EACH (const struct source, source, target->sources) {
        char *real = source->audited ? path_real(source->path) : NULL;
        if (real)
            g_hash_table_add(files, real);
    }
    return files;
}

static GHashTable *audited_in(struct search *search, const char *folder)
{
    GHashTable *files = g_hash_table_lookup(search->audited, folder);
    if (!files)
        g_hash_table_insert(search->audited, (void *)folder,
                            files = real_files_of(folder, search->choices));
    return files;
}

static gboolean is_lacking(void *file, G_GNUC_UNUSED void *value, void *files)
{
    return !g_hash_table_contains(files, file);
}

/* A test or a library within a folder is not audited with it, and so is no repeat. */
static bool is_audited_with(struct search *search, const char *path, const char *real,
                            const char *folder)
{
    GHashTable *outer = audited_in(search, folder);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return g_hash_table_contains(outer, real);
    GHashTable *inner = audited_in(search, path);
    return g_hash_table_size(inner) > 0 && !g_hash_table_find(inner, is_lacking, outer);
}

/* `place` is a real path that the named one lies at or leads to. */
static bool is_in_named_folder(struct search *search, const char *path, const char *real,
                               const char *place)
{
    g_autofree char *around = g_strdup(place);
    while (path_go_up(around)) {
        const char *folder = g_hash_table_lookup(search->named, around);
        if (folder && folder != path && is_audited_with(search, path, real, folder))
            return true;
    }
    return false;
}

static bool is_repeat(struct search *search, const char *path)
{
    g_autofree char *real = path_real(path);
    if (!real)
        return false;
    g_autofree char *place = path_place(path);
    return g_hash_table_lookup(search->named, real) != path ||
           is_in_named_folder(search, path, real, real) ||
           (!g_file_test(path, G_FILE_TEST_IS_DIR) &&
            is_in_named_folder(search, path, real, place));
}

GPtrArray *paths_without_repeats(char **paths, const struct choices *choices)
{
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) audited =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    for (char **path = paths; *path; path++) {
        g_autofree char *real = path_real(*path);
        if (real && !g_hash_table_contains(named, real))
            g_hash_table_insert(named, g_steal_pointer(&real), *path);
    }

    struct search search = {choices, named, audited};
    g_autoptr(GHashTable) typed = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *distinct = g_ptr_array_new();
    for (char **path = paths; *path; path++) {
        if (g_hash_table_add(typed, *path) && !is_repeat(&search, *path))
            g_ptr_array_add(distinct, *path);
    }
    return distinct;
}
