#include "solidity/project.h"

#include "solidity/imports/forge.h"
#include "solidity/imports/remapping.h"
#include "solidity/imports/spelling.h"
#include "solidity/path.h"
#include "sys/list.h"

#include <string.h>
#include <sys/stat.h>

/* A home, /tmp or / holds many projects, whatever stray package.json or .git lies in it. */
static bool is_common_ground(const char *folder)
{
    struct stat about, home;
    if (g_str_equal(folder, "/") || stat(folder, &about) != 0 || (about.st_mode & S_ISVTX))
        return true;
    return stat(g_get_home_dir(), &home) == 0 && home.st_dev == about.st_dev &&
           home.st_ino == about.st_ino;
}

static void folder_free(void *data)
{
    struct folder *folder = data;
    g_clear_pointer(&folder->own_libraries, g_ptr_array_unref);
    g_clear_pointer(&folder->nested_libraries, g_ptr_array_unref);
    g_clear_pointer(&folder->workspaces, g_ptr_array_unref);
    g_clear_pointer(&folder->forge, forge_free);
    manifest_free(folder->manifest);
    g_free(folder->path);
    g_free(folder);
}

static struct folder *add_folder(struct project *project, const char *path,
                                 struct manifest *manifest)
{
    struct folder *folder = g_new0(struct folder, 1);
    folder->path = g_strdup(path);
    folder->is_marked = manifest;
    folder->manifest = manifest ? manifest : manifest_new(path);
    if (folder->manifest->package_store)
        project->package_store = folder->manifest->package_store;
    g_hash_table_insert(project->folders, folder->path, folder);
    return folder;
}

struct folder *project_folder(struct project *project, const char *real_path)
{
    struct folder *folder = g_hash_table_lookup(project->folders, real_path);
    if (folder)
        return folder;
    bool is_marked = !project->staged && folder_is_marked(real_path);
    folder = add_folder(project, real_path, is_marked ? manifest_read(real_path) : NULL);
    g_autofree char *parent = g_strdup(real_path);
    if (path_go_up(parent))
        folder->parent = project_folder(project, parent);
    return folder;
}

struct folder *project_folder_of(struct project *project, const char *real_file)
{
    g_autofree char *path = g_path_get_dirname(real_file);
    return project_folder(project, path);
}

static struct project *project_new(const char *typed)
{
    struct project *project = g_new0(struct project, 1);
    project->typed = g_strdup(typed);
    project->remappings = remappings_new();
    project->stores = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    project->listings = listings_new();
    project->folders = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, folder_free);
    return project;
}

/* In a submodule, .git is a file, and the project goes on above it. */
static bool is_repository(const struct folder *folder)
{
    g_autofree char *git = g_build_filename(folder->path, ".git", NULL);
    return folder->is_marked && g_file_test(git, G_FILE_TEST_IS_DIR);
}

static bool is_source_folder_name(const char *path)
{
    return g_str_equal(path_name(path), "contracts") || g_str_equal(path_name(path), "src");
}

static void find_edges(struct project *project, bool is_fragment)
{
    struct folder *folder = project->named, *above_sources = NULL;
    for (struct folder *inner = NULL;; inner = folder, folder = folder->parent) {
        if (inner && is_source_folder_name(inner->path))
            above_sources = folder;
        if (folder->is_marked) {
            project->root = project->root ? project->root : folder;
            project->top = folder;
        }
        if (is_repository(folder) || is_common_ground(folder->path) ||
            is_common_ground(folder->parent->path))
            break;
    }
    struct folder *guess = above_sources ? above_sources : folder;
    project->loose = project->top ? project->top : is_fragment ? guess : project->named;
    if (!project->root)
        project->root = project->top = project->named;
}

struct project *project_around(const char *path)
{
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *typed = is_folder ? g_strdup(path) : g_path_get_dirname(path);
    g_autofree char *real = path_real(path);
    if (!real)
        real = g_canonicalize_filename(path, NULL);
    if (!is_folder)
        path_go_up(real);

    struct project *project = project_new(typed);
    project->named = project_folder(project, real);
    /* A lone file or a folder of sources is a part of something, even if nothing says of what. */
    find_edges(project, !is_folder || is_source_folder_name(real));
    return project;
}

struct project *project_staged(const char *folder, struct manifest *manifest)
{
    struct project *project = project_new(folder);
    project->staged =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    project->named = add_folder(project, folder, manifest);
    project->root = project->top = project->loose = project->named;
    return project;
}

void project_free(struct project *project)
{
    if (!project)
        return;
    g_free(project->typed);
    g_free(project->verified);
    g_ptr_array_unref(project->remappings);
    g_clear_pointer(&project->staged, g_hash_table_unref);
    g_hash_table_unref(project->stores);
    g_hash_table_unref(project->listings);
    g_hash_table_unref(project->folders);
    g_free(project);
}

/* The folder that has the outermost node_modules on a path, or NULL. */
static char *store_of(const char *path)
{
    const char *modules = strstr(path, "/node_modules/");
    return modules ? g_strndup(path, modules - path) : NULL;
}

/* Whether a path lies in a node_modules that Node would search, or that a link has led to. */
static bool is_installed(const struct project *project, const char *path)
{
    g_autofree char *holder = store_of(path);
    return holder && (path_within(project->top->path, holder) ||
                      g_hash_table_contains(project->stores, holder));
}

static bool is_remapped_by_user(const struct project *project, const char *real)
{
    FOR_EACH (const struct remapping, remapping, project->remappings) {
        g_autofree char *target = path_real(remapping->target);
        if (target && path_within(real, target))
            return true;
    }
    return false;
}

bool project_admits(struct project *project, const char *path, const char *real)
{
    if (path_within(real, project->top->path) || is_remapped_by_user(project, real))
        return true;
    if (project->staged)
        return false;
    if (project->package_store && path_within(real, project->package_store))
        return true;
    /* Package managers link to stores elsewhere. No other link may lead out. */
    bool is_reached = path_within(path, project->top->path) || is_installed(project, path);
    char *store = is_reached ? store_of(real) : NULL;
    if (store) {
        g_hash_table_add(project->stores, store);
        return true;
    }
    return g_str_equal(path, real) && path_within(real, project->loose->path);
}

/* "a/b" and "../c" give "a/c"; "." and "c" give "c". */
static char *join_as_typed(const char *typed, const char *way)
{
    g_autoptr(GString) start = g_string_new(typed);
    while (start->len > 1 && g_str_has_suffix(start->str, "/"))
        g_string_truncate(start, start->len - 1);
    while (path_within(way, "..") && !g_str_has_suffix(start->str, ".")) {
        g_autofree char *parent = g_path_get_dirname(start->str);
        g_string_assign(start, parent);
        way = path_within(way, "..");
    }
    if (*way == '\0' || g_str_equal(way, "."))
        return g_strdup(start->str);
    return g_str_equal(start->str, ".") ? g_strdup(way) : g_build_filename(start->str, way, NULL);
}

/* A link in what the user typed can make `..` lead elsewhere than it seems to. */
static bool leads_to(const char *typed, const char *path)
{
    struct stat found, wanted;
    return stat(path, &wanted) != 0 || (stat(typed, &found) == 0 && found.st_dev == wanted.st_dev &&
                                        found.st_ino == wanted.st_ino);
}

char *project_typed_path(const struct project *project, const char *path)
{
    g_autofree char *way = path_relative(path, project->named->path);
    g_autofree char *typed = join_as_typed(project->typed, way);
    return leads_to(typed, path) ? g_steal_pointer(&typed) : g_strdup(path);
}

bool folder_holds_packages(const struct folder *folder)
{
    if (g_str_equal(path_name(folder->path), "node_modules"))
        return true;
    for (const struct folder *outer = folder->parent; outer; outer = outer->parent) {
        if (paths_have(outer->manifest->library_folders, folder->path))
            return true;
    }
    return false;
}
