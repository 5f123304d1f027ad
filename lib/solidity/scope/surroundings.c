#include "solidity/scope/surroundings.h"

#include "solidity/explorer/bundle.h"
#include "solidity/path.h"
#include "sys/list.h"

/* Outside a project a folder may be anything, even a home, so its subfolders are left alone. */
static void list_folder(const struct project *project, GPtrArray *files)
{
    g_autoptr(GPtrArray) names = folder_names(project->root->path);

    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *path = path_join(project->root->path, names->pdata[i]);

        if (path_has_extension(path, ".sol") && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(files, project_typed_path(project, path));
    }
}

/* A file that imports nothing and lies in no project is no part of anything. */
static GPtrArray *own_files(const struct target *target)
{
    GPtrArray *files = paths_new();
    g_autoptr(GPtrArray) ignored = paths_new();
    bool is_alone = target->problem || is_bundle(target->name);
    g_autoptr(Project) project = is_alone ? NULL : project_around(target->root);

    if (project && project->root->is_marked)
        scope_of_folder(project, &(struct patterns){0},
                        &(struct scope){files, ignored, ignored, ignored}, NULL);
    else if (project && target->sources->len > 1)
        list_folder(project, files);
    if (!project || !project->root->is_marked) {
        FOR_EACH (const char, path, target->scope.out_of_scope)
            g_ptr_array_add(files, g_strdup(path));
    }
    return files;
}

static const struct target *load_once(const struct target *part, const GPtrArray *files)
{
    static GHashTable *loaded;
    const struct choices choices = {
        .remappings = part->user_remappings, .solc = part->solc, .evm_version = part->evm_version};
    g_autofree char *remappings = choices.remappings ? g_strjoinv("\n", choices.remappings) : NULL;
    g_autofree char *key = g_strjoin("\n", part->root, part->solc ? part->solc : "",
                                     part->evm_version ? part->evm_version : "", remappings, NULL);

    if (!loaded)
        loaded = g_hash_table_new(g_str_hash, g_str_equal);

    struct target *whole = g_hash_table_lookup(loaded, key);
    if (!whole) {
        whole = target_of_files(part->root, files, &choices);
        FOR_EACH (struct source, source, whole->sources)
            source->audited = false;
        g_hash_table_insert(loaded, g_steal_pointer(&key), whole);
    }
    return whole;
}

struct surroundings surroundings_of(const struct target *target)
{
    g_autoptr(GPtrArray) files = own_files(target);
    g_autoptr(GHashTable) present = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTable *own = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool has_more = false;

    FOR_EACH (const struct source, source, target->sources)
        g_hash_table_add(present, g_canonicalize_filename(source->path, NULL));
    FOR_EACH (const char, file, files) {
        char *path = g_canonicalize_filename(file, NULL);

        has_more |= !g_hash_table_contains(present, path);
        g_hash_table_add(own, path);
    }
    return (struct surroundings){
        own, has_more && files->len <= SURROUNDINGS_FILE_LIMIT ? load_once(target, files) : NULL};
}
