#include "solidity/scope.h"

#include "solidity/path.h"
#include "sys/error.h"
#include "sys/list.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#define IS_AMONG(name, ...) g_strv_contains((const char *const[]){__VA_ARGS__, NULL}, name)

/* As in .gitignore, a pattern without a slash matches at any depth, and `**` any folders. */
static bool pattern_matches(const char *pattern, const char *path)
{
    while (g_str_has_prefix(pattern, "./"))
        pattern += strlen("./");
    g_autoptr(GString) glob = g_string_new(pattern);
    while (glob->len > 1 && g_str_has_suffix(glob->str, "/"))
        g_string_truncate(glob, glob->len - 1);
    if (!strchr(glob->str, '/'))
        g_string_prepend(glob, "**/");
    g_string_replace(glob, "**/", "?(*/)", 0);
    return fnmatch(glob->str, path, FNM_EXTMATCH | FNM_LEADING_DIR) == 0;
}

bool patterns_match(char **patterns, const struct project *project, const char *path)
{
    if (!patterns)
        return false;
    g_autofree char *from_root = path_relative(path, project->root->path);
    g_autofree char *from_named = path_relative(path, project->named->path);
    g_autofree char *typed = project_typed_path(project, path);
    for (; *patterns; patterns++) {
        /* A bare name must not match a folder above the project. */
        const char *slash = strchr(*patterns, '/');
        if (pattern_matches(*patterns, from_root) || pattern_matches(*patterns, from_named) ||
            (slash && slash[1] && **patterns != '*' &&
             pattern_matches(*patterns, typed + (g_str_has_prefix(typed, "./") ? 2 : 0))))
            return true;
    }
    return false;
}

struct walk {
    struct project *project;
    const struct patterns *patterns;
    struct scope *scope;
    bool wants_tests;
    GHashTable *visited; /* real folders, so that links cannot loop */
    GPtrArray *links;    /* to folders: followed last, so that a file goes by its own path */
    GPtrArray *strays;   /* files that lie outside the source folders of their project */
    bool has_included;
};

/* An entry of a folder, with the nearest project that the walk has entered. */
struct entry {
    const char *path, *name;
    const struct folder *parent, *project;
};

static bool is_test_folder_name(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return IS_AMONG(lower, "test", "tests", "mock", "mocks", "echidna", "certora");
}

static bool is_test_folder(const struct entry *entry)
{
    const struct manifest *manifest = entry->project->manifest;
    if (paths_have(manifest->source_folders, entry->path))
        return false;
    return is_test_folder_name(entry->name) || paths_have(manifest->test_folders, entry->path) ||
           (entry->parent == entry->project && IS_AMONG(entry->name, "script", "scripts"));
}

static bool is_test_file(const struct entry *entry)
{
    return g_str_has_suffix(entry->name, ".t.sol") || g_str_has_suffix(entry->name, ".s.sol") ||
           (g_str_equal(entry->name, "Migrations.sol") &&
            folder_has(entry->project->path, "migrations"));
}

/* Without Foundry, lib/ may as well hold the project's own libraries. */
static bool is_package_in_lib(const struct entry *entry)
{
    return entry->parent->parent == entry->project &&
           g_str_equal(path_name(entry->parent->path), "lib") &&
           (folder_is_marked(entry->path) || folder_has(entry->path, "src") ||
            folder_has(entry->path, "contracts"));
}

static bool is_dependency_folder(const struct entry *entry)
{
    const struct folder *project = entry->project;
    if (g_str_equal(entry->name, "node_modules") || is_package_in_lib(entry) ||
        paths_have(project->manifest->library_folders, entry->path))
        return true;
    /* In sources from an explorer, packages lie at the top under their npm names. */
    return entry->parent == project && !folder_holds_packages(project) &&
           (*entry->name == '@' || IS_AMONG(entry->name, "deps", "dependencies"));
}

static bool is_generated_folder(const struct entry *entry)
{
    return entry->parent == entry->project && entry->project->manifest->files->len > 0 &&
           IS_AMONG(entry->name, "out", "cache", "artifacts", "build", "broadcast", "typechain",
                    "typechain-types", "crytic-export");
}

static bool is_stray(const struct entry *entry)
{
    bool has_sources = false;
    FOR_EACH (const char, folder, entry->project->manifest->source_folders) {
        g_autofree char *real = path_real(folder);
        if (real && path_within(entry->path, real))
            return false;
        has_sources |= real && path_within(real, entry->project->path);
    }
    return has_sources;
}

static void note_path(const struct walk *walk, GPtrArray *list, const char *path)
{
    g_ptr_array_add(list, project_typed_path(walk->project, path));
}

static bool is_included(struct walk *walk, const char *path)
{
    bool is_match = patterns_match(walk->patterns->include, walk->project, path);
    walk->has_included |= is_match;
    return is_match;
}

static void visit_file(struct walk *walk, const struct entry *entry, bool is_aside)
{
    if (patterns_match(walk->patterns->exclude, walk->project, entry->path)) {
        note_path(walk, walk->scope->left_out, entry->path);
    } else if (is_included(walk, entry->path)) {
        note_path(walk, walk->scope->files, entry->path);
    } else if (is_aside) {
        return;
    } else if (!walk->wants_tests && is_test_file(entry)) {
        note_path(walk, walk->scope->left_out, entry->path);
    } else if (is_stray(entry)) {
        note_path(walk, walk->scope->left_out, entry->path);
        note_path(walk, walk->strays, entry->path);
    } else {
        note_path(walk, walk->scope->files, entry->path);
    }
}

static void visit_folder(struct walk *walk, const char *path, const struct folder *project,
                         bool is_aside);

static void visit_subfolder(struct walk *walk, const struct entry *entry, bool is_link,
                            bool is_aside)
{
    if (!is_aside && (*entry->name == '.' || is_generated_folder(entry))) {
        is_aside = true;
    } else if (!is_aside &&
               (is_dependency_folder(entry) || (!walk->wants_tests && is_test_folder(entry)))) {
        note_path(walk, walk->scope->left_out, entry->path);
        is_aside = true;
    }
    if (is_aside && !walk->patterns->include)
        return;
    if (patterns_match(walk->patterns->exclude, walk->project, entry->path))
        note_path(walk, walk->scope->left_out, entry->path);
    else if (!is_link)
        visit_folder(walk, entry->path, entry->project, is_aside);
    else if (!is_aside)
        g_ptr_array_add(walk->links, g_strdup(entry->path));
}

static void visit_entry(struct walk *walk, const struct entry *entry, bool is_aside)
{
    struct stat about;
    bool is_link = lstat(entry->path, &about) == 0 && S_ISLNK(about.st_mode);
    if (g_file_test(entry->path, G_FILE_TEST_IS_DIR))
        visit_subfolder(walk, entry, is_link, is_aside);
    else if (*entry->name != '.' && g_str_has_suffix(entry->name, ".sol"))
        visit_file(walk, entry, is_aside);
}

/* A folder that cannot be read is listed as a file, to be named as missing from the audit. */
static void visit_folder(struct walk *walk, const char *path, const struct folder *project,
                         bool is_aside)
{
    if (!g_hash_table_add(walk->visited, g_strdup(path)))
        return;
    g_autoptr(GPtrArray) names = folder_names(path);
    if (!names) {
        if (!is_aside)
            note_path(walk, walk->scope->files, path);
        return;
    }
    const struct folder *folder = project_folder(walk->project, path);
    FOR_EACH (const char, name, names) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        struct entry entry = {inner, name, folder, folder->is_marked ? folder : project};
        if (walk->scope->files->len <= TARGET_FILE_LIMIT)
            visit_entry(walk, &entry, is_aside);
    }
}

static void follow_link(struct walk *walk, const char *link)
{
    g_autofree char *real = path_real(link);
    if (real && path_within(walk->project->named->path, real))
        return;
    if (real && project_admits(walk->project, link, real)) {
        visit_folder(walk, real, project_folder(walk->project, real), false);
        return;
    }
    g_autofree char *typed = project_typed_path(walk->project, link);
    g_ptr_array_add(walk->scope->warnings,
                    g_strdup_printf("%s links to a folder outside the project, and is not "
                                    "audited; name it to audit it",
                                    typed));
    g_ptr_array_add(walk->scope->left_out, g_steal_pointer(&typed));
}

/* Whoever names a folder of tests wants them audited. */
static bool names_tests(const struct project *project)
{
    for (const struct folder *folder = project->named; folder != project->root;
         folder = folder->parent) {
        struct entry entry = {folder->path, path_name(folder->path), folder->parent, project->root};
        if (is_test_folder(&entry))
            return true;
    }
    return false;
}

static void warn_of_surprises(const struct walk *walk)
{
    GPtrArray *warnings = walk->scope->warnings;
    if (walk->strays->len > 0)
        g_ptr_array_add(warnings,
                        g_strdup_printf("%s%s outside the project's source folder, and "
                                        "not audited without --include",
                                        (char *)walk->strays->pdata[0],
                                        walk->strays->len > 1 ? " and others are" : " is"));
    if (walk->patterns->include && !walk->has_included)
        g_ptr_array_add(warnings, g_strdup("--include matches no file"));
}

bool scope_of_folder(struct project *project, const struct patterns *patterns, struct scope *scope,
                     GError **error)
{
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) links = paths_new();
    g_autoptr(GPtrArray) strays = paths_new();
    struct walk walk = {project, patterns, scope, names_tests(project), visited, links, strays};

    visit_folder(&walk, project->named->path, project->named, false);
    FOR_EACH (const char, link, links)
        follow_link(&walk, link);
    warn_of_surprises(&walk);

    if (scope->files->len > TARGET_FILE_LIMIT)
        return fail(error, "has more than the limit of %d Solidity files; name its folders apart",
                    TARGET_FILE_LIMIT);
    if (scope->files->len == 0 && scope->left_out->len > 0)
        return fail(error,
                    "has no Solidity files but tests, scripts, dependencies or excluded ones "
                    "(such as in %s); --include adds them",
                    (char *)scope->left_out->pdata[0]);
    return scope->files->len > 0 || fail(error, "has no Solidity files");
}
