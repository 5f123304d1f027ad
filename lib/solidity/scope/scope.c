#include "solidity/scope/scope.h"

#include "solidity/path.h"
#include "solidity/scope/layout.h"
#include "solidity/source.h"
#include "sys/error.h"
#include "sys/list.h"

#include <sys/stat.h>

struct walk {
    struct project *project;
    const struct patterns *patterns;
    struct scope *scope;
    bool wants_tests;
    GHashTable *visited; /* real folders, so that links cannot loop */
    GPtrArray *links;    /* to folders: followed last, so that a file goes by its own path */
    GPtrArray *strays;
    bool has_included;
};

static void note_path(const struct walk *walk, GPtrArray *list, const char *path)
{
    g_ptr_array_add(list, project_typed_path(walk->project, path));
}

static bool is_wanted(const struct walk *walk, enum role role)
{
    return role == ROLE_OWN || (role == ROLE_TEST && walk->wants_tests);
}

static bool is_included(struct walk *walk, const char *path)
{
    bool is_match = patterns_match(walk->patterns->include, walk->project, path);
    walk->has_included |= is_match;
    return is_match;
}

/* What lies in a folder that is set aside can only be added by --include. Even that leaves out the
 * tests of dependencies, which `--include test` does not mean. */
static bool is_beyond_reach(enum role around, enum role role)
{
    return role == ROLE_TEST && (around == ROLE_DEPENDENCY || around == ROLE_CLUTTER);
}

static void visit_file(struct walk *walk, const struct entry *entry, enum role around)
{
    enum role role = role_of_file(entry);
    if (!is_beyond_reach(around, role) && is_included(walk, entry->path))
        role = ROLE_OWN;
    else if (!is_wanted(walk, around))
        return;

    if (patterns_match(walk->patterns->exclude, walk->project, entry->path))
        note_path(walk, walk->scope->left_out, entry->path);
    else if (role == ROLE_STRAY)
        g_ptr_array_add(walk->strays, g_strdup(entry->path));
    else
        note_path(walk, is_wanted(walk, role) ? walk->scope->files : walk->scope->left_out,
                  entry->path);
}

static void visit_folder(struct walk *walk, const char *path, const struct folder *project,
                         enum role role);

static void visit_subfolder(struct walk *walk, const struct entry *entry, bool is_link,
                            enum role around)
{
    enum role role = role_of_folder(entry);
    if (is_beyond_reach(around, role))
        return;
    bool is_excluded = patterns_match(walk->patterns->exclude, walk->project, entry->path);
    bool is_taken =
        (is_wanted(walk, around) && is_wanted(walk, role)) || is_included(walk, entry->path);
    if (is_wanted(walk, around) && role != ROLE_CLUTTER && (is_excluded || !is_taken))
        note_path(walk, walk->scope->left_out, entry->path);

    if (is_excluded)
        return;
    if (is_link && is_taken)
        g_ptr_array_add(walk->links, g_strdup(entry->path));
    else if (!is_link && (is_taken || walk->patterns->include))
        visit_folder(walk, entry->path, entry->project, MAX(role, around));
}

static void visit_entry(struct walk *walk, const struct entry *entry, enum role around)
{
    struct stat about = {0};
    bool is_link = lstat(entry->path, &about) == 0 && S_ISLNK(about.st_mode);
    if (is_link ? g_file_test(entry->path, G_FILE_TEST_IS_DIR) : S_ISDIR(about.st_mode))
        visit_subfolder(walk, entry, is_link, around);
    else if (*entry->name != '.' && path_has_extension(entry->name, ".sol"))
        visit_file(walk, entry, around);
}

/* A folder that cannot be read is listed as a file, to be named as missing from the audit. */
static void visit_folder(struct walk *walk, const char *path, const struct folder *project,
                         enum role role)
{
    if (!g_hash_table_add(walk->visited, g_strdup(path)))
        return;
    g_autoptr(GPtrArray) names = folder_names(path);
    if (!names) {
        if (is_wanted(walk, role))
            note_path(walk, walk->scope->files, path);
        return;
    }
    const struct folder *folder = project_folder(walk->project, path);
    if (folder->is_marked || (role == ROLE_DEPENDENCY && folder_holds_packages(folder->parent)))
        project = folder;
    FOR_EACH (const char, name, names) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        struct entry entry = {inner, name, folder, project};
        if (walk->scope->files->len <= TARGET_FILE_LIMIT)
            visit_entry(walk, &entry, role);
    }
}

/* Files that are linked into the sources are sources, wherever they lie. */
static void adopt_strays(struct walk *walk, const char *folder)
{
    for (guint i = walk->strays->len; i-- > 0;) {
        if (path_within(walk->strays->pdata[i], folder)) {
            note_path(walk, walk->scope->files, walk->strays->pdata[i]);
            g_ptr_array_remove_index(walk->strays, i);
        }
    }
}

static bool lies_in_package(struct project *project, const char *real)
{
    for (const struct folder *folder = project_folder(project, real);
         folder && !path_within(project->named->path, folder->path); folder = folder->parent) {
        if (folder_holds_packages(folder))
            return true;
    }
    return false;
}

static void follow_link(struct walk *walk, const char *link)
{
    struct project *project = walk->project;
    g_autofree char *real = path_real(link);
    if (!real || path_within(project->named->path, real))
        return;
    bool is_admitted = project_admits(project, link, real);
    if (is_admitted && (!lies_in_package(project, real) || is_included(walk, link))) {
        adopt_strays(walk, real);
        visit_folder(walk, real, project_folder(project, real), ROLE_OWN);
        return;
    }
    char *typed = project_typed_path(project, link);
    g_ptr_array_add(walk->scope->left_out, typed);
    if (!is_admitted)
        g_ptr_array_add(
            walk->scope->warnings,
            g_strdup_printf("%s links to a folder outside the project; name it to have it audited",
                            typed));
}

/* Whoever names a folder of tests wants them audited. */
static bool names_tests(const struct project *project)
{
    for (const struct folder *folder = project->named; folder != project->root;
         folder = folder->parent) {
        struct entry entry = {folder->path, path_name(folder->path), folder->parent, project->root};
        if (role_of_folder(&entry) == ROLE_TEST)
            return true;
    }
    return false;
}

void scope_settle_strays(struct scope *scope, const GPtrArray *sources)
{
    g_autoptr(GHashTable) strays = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) imported = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (char, stray, scope->strays)
        g_hash_table_add(strays, stray);
    FOR_EACH (struct source, source, sources) {
        source->audited |= g_hash_table_contains(strays, source->path);
        g_hash_table_add(imported, source->path);
    }

    guint first = scope->left_out->len;
    FOR_EACH (const char, stray, scope->strays) {
        if (!g_hash_table_contains(imported, stray))
            g_ptr_array_add(scope->left_out, g_strdup(stray));
    }
    guint count = scope->left_out->len - first;
    if (count == 0)
        return;
    g_autofree char *others =
        count == 1 ? g_strdup("is") : g_strdup_printf("and %u more are", count - 1);
    g_ptr_array_add(scope->warnings,
                    g_strdup_printf("%s %s outside the project's source folder or skipped by its "
                                    "settings, and audited only with --include",
                                    (char *)scope->left_out->pdata[first], others));
}

bool scope_of_folder(struct project *project, const struct patterns *patterns, struct scope *scope,
                     GError **error)
{
    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) links = paths_new();
    g_autoptr(GPtrArray) strays = paths_new();
    struct walk walk = {project, patterns, scope, names_tests(project), visited, links, strays};

    visit_folder(&walk, project->named->path, project->named, ROLE_OWN);
    FOR_EACH (const char, link, links)
        follow_link(&walk, link);
    if (patterns->include && !walk.has_included)
        g_ptr_array_add(scope->warnings, g_strdup("--include matches no file"));
    /* An empty source folder means that the configuration was misread, or is out of date. */
    GPtrArray *place_of_strays = scope->files->len ? scope->strays : scope->files;
    FOR_EACH (const char, stray, strays)
        note_path(&walk, place_of_strays, stray);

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
