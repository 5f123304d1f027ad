#include "solidity/imports/libraries.h"

#include "solidity/imports/remapping.h"
#include "solidity/path.h"
#include "sys/list.h"

#include <string.h>

#define WORKSPACE_DEPTH 4

GPtrArray *library_folders(const struct folder *folder)
{
    GPtrArray *paths = paths_new();
    FOR_EACH (const char, path, folder->manifest->library_folders)
        g_ptr_array_add(paths, g_strdup(path));
    if (paths->len == 0)
        g_ptr_array_add(paths, path_join(folder->path, "lib"));
    g_ptr_array_add(paths, path_join(folder->path, "dependencies"));
    return paths;
}

static void add_name(GPtrArray *remappings, const char *name, const char *folder, const char *part)
{
    if (!name || !folder_has(folder, part))
        return;
    g_autofree char *prefix = g_strconcat(name, "/", NULL);
    g_ptr_array_add(remappings, remapping_new("", prefix, part, folder));
}

/* A library as it was found, which may be through a link, and the folder that it is. */
struct library {
    char *path;
    struct folder *folder;
};

static void library_free(void *data)
{
    g_free(((struct library *)data)->path);
    g_free(data);
}

/* Soldeer installs @openzeppelin/contracts as @openzeppelin-contracts-5.0.2. */
static char *without_version(const char *name)
{
    const char *dash = strchr(name, '-');
    while (dash && !g_ascii_isdigit(dash[1]))
        dash = strchr(dash + 1, '-');
    return dash ? g_strndup(name, dash - name) : NULL;
}

static char *as_scoped(const char *name)
{
    int scope = name && *name == '@' ? (int)strcspn(name, "-") : 0;
    return scope && name[scope] ? g_strdup_printf("%.*s/%s", scope, name, name + scope + 1) : NULL;
}

static void add_library_names(GPtrArray *remappings, const struct library *library)
{
    static const char *const parts[] = {"src", "contracts", "."};
    g_autofree char *bare = without_version(path_name(library->path)), *scoped = as_scoped(bare);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *part = path_join(library->path, parts[i]);
        add_name(remappings, path_name(library->path), library->path, parts[i]);
        add_name(remappings, library->folder->manifest->package_name, library->path, parts[i]);
        add_name(remappings, bare, library->path, parts[i]);
        add_name(remappings, scoped, library->path, parts[i]);
        if (!g_str_equal(parts[i], ".") && folder_has(part, "package.json")) {
            struct manifest *published = manifest_read(part);
            add_name(remappings, published->package_name, part, ".");
            manifest_free(published);
        }
    }
}

static void add_declared_remappings(GPtrArray *own, GPtrArray *nested, const struct folder *library)
{
    g_autofree char *lib = path_join(library->path, "lib");
    FOR_EACH (const struct remapping, declared, library->manifest->remappings) {
        g_ptr_array_add(path_within(declared->target, lib) ? nested : own,
                        remapping_new(declared->context, declared->prefix, declared->target, "/"));
    }
}

/* node_modules is searched as Node does it, and is too large to list. */
static void queue_libraries(struct project *project, const struct folder *folder, GPtrArray *queue,
                            GHashTable *seen)
{
    g_autoptr(GPtrArray) holders = library_folders(folder);
    FOR_EACH (const char, holder, holders) {
        g_autoptr(GPtrArray) names =
            g_str_equal(path_name(holder), "node_modules") ? NULL : folder_names(holder);
        for (guint i = 0; names && i < names->len; i++) {
            g_autofree char *path = g_build_filename(holder, names->pdata[i], NULL);
            g_autofree char *real = path_real(path);
            if (!real || !g_file_test(real, G_FILE_TEST_IS_DIR) ||
                !project_admits(project, path, real))
                continue;
            struct library library = {path, project_folder(project, real)};
            if (g_hash_table_add(seen, library.folder)) {
                g_ptr_array_add(queue, g_memdup2(&library, sizeof library));
                path = NULL;
            }
        }
    }
}

/* Breadth first: as in Foundry, the copy of a library that lies closest to the project wins. */
static void find_libraries(struct project *project, struct folder *folder)
{
    if (folder->own_libraries)
        return;
    GPtrArray *own = folder->own_libraries = remappings_new();
    GPtrArray *nested = folder->nested_libraries = remappings_new();
    g_autoptr(GPtrArray) queue = g_ptr_array_new_with_free_func(library_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

    queue_libraries(project, folder, queue, seen);
    guint own_count = queue->len;
    for (guint i = 0; i < queue->len; i++) {
        const struct library *library = queue->pdata[i];
        add_library_names(i < own_count ? own : nested, library);
        add_declared_remappings(i < own_count ? own : nested, nested, library->folder);
        queue_libraries(project, library->folder, queue, seen);
    }
}

const GPtrArray *own_libraries(struct project *project, struct folder *folder)
{
    find_libraries(project, folder);
    return folder->own_libraries;
}

const GPtrArray *nested_libraries(struct project *project, struct folder *folder)
{
    find_libraries(project, folder);
    return folder->nested_libraries;
}

static void add_packages(struct project *project, const struct folder *folder, int depth,
                         GPtrArray *remappings)
{
    add_name(remappings, folder->manifest->package_name, folder->path, ".");
    g_autoptr(GPtrArray) names = depth > 0 ? folder_names(folder->path) : NULL;
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *path = g_build_filename(folder->path, name, NULL);
        if (*name != '.' && !g_str_equal(name, "node_modules") &&
            !g_file_test(path, G_FILE_TEST_IS_SYMLINK) && g_file_test(path, G_FILE_TEST_IS_DIR)) {
            const struct folder *inner = project_folder(project, path);
            add_packages(project, inner, inner->is_marked ? 0 : depth - 1, remappings);
        }
    }
}

const GPtrArray *workspace_packages(struct project *project, struct folder *folder)
{
    if (!folder->workspaces) {
        folder->workspaces = remappings_new();
        add_packages(project, folder, folder->manifest->has_workspaces ? WORKSPACE_DEPTH : 0,
                     folder->workspaces);
    }
    return folder->workspaces;
}
