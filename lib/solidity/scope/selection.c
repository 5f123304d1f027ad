#include "solidity/scope/selection.h"

#include "solidity/path.h"
#include "sys/list.h"

#include <string.h>

#define WILDCARDS "*?[{"

/* Paths are absolute. */
struct selector {
    struct project *project;
    bool is_folder;
    GPtrArray *bases; /* the folders from which an entry may be seen, the likeliest first */
    GPtrArray
        *projects; /* the roots within a monorepo: an entry that is seen from several means all */
    GPtrArray *ordinary; /* the files that an audit without a scope has */
    GPtrArray *packed;   /* the other files of a bundle */
};

/* As the shell reads it: only a double star passes slashes. A folder stands for all in it. */
static GRegex *glob_regex(const char *start, const char *glob)
{
    static const char *const translations[][2] = {
        {"**/", "(?:.*/)?"}, {"**", ".*"}, {"*", "[^/]*"}, {"?", "[^/]"}, {"[!", "[^"}, {"[", "["},
        {"]", "]"},          {"-", "-"},   {"{", "(?:"},   {",", "|"},    {"}", ")"}};
    g_autoptr(GString) pattern = g_string_new(start);
    g_string_append(pattern, "(?:");
    while (*glob) {
        size_t i = 0;
        while (i < G_N_ELEMENTS(translations) && !g_str_has_prefix(glob, translations[i][0]))
            i++;
        if (i == G_N_ELEMENTS(translations)) {
            g_string_append_printf(pattern, "\\x%02x", (guchar)*glob++);
        } else {
            g_string_append(pattern, translations[i][1]);
            glob += strlen(translations[i][0]);
        }
    }
    return g_regex_new(g_string_append(pattern, ")(?:/|$)")->str, G_REGEX_RAW, 0, NULL);
}

/* A path up to the name that has its first wildcard, and the glob from there on. */
struct anchored {
    char *folder;
    GRegex *glob; /* NULL if the path is all there is */
};

static struct anchored anchor(const char *base, const char *path)
{
    g_autofree char *whole = path_join(base, path);
    size_t plain = strcspn(path, WILDCARDS);
    if (!path[plain] || g_file_test(whole, G_FILE_TEST_EXISTS))
        return (struct anchored){g_steal_pointer(&whole)};
    while (plain > 0 && path[plain - 1] != '/')
        plain--;
    g_autofree char *start = g_strndup(path, plain);
    GRegex *glob = glob_regex("^", path + plain);
    return (struct anchored){glob ? path_join(base, start) : g_steal_pointer(&whole), glob};
}

static void add_matches(GPtrArray *found, struct anchored entry, const GPtrArray *files)
{
    FOR_EACH (const char, file, files) {
        const char *rest = path_within(file, entry.folder);
        if (rest && (!entry.glob || g_regex_match(entry.glob, rest, 0, NULL)))
            g_ptr_array_add(found, g_strdup(file));
    }
}

/* What naming that file or folder would audit, as long as it is a part of the target. */
static GPtrArray *files_at(struct project *project, const char *path)
{
    GPtrArray *files = paths_new();
    g_autofree char *real = path_within(path, project->named->path) ? path_real(path) : NULL;
    if (!real || !project_admits(project, path, real))
        return files;
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        g_autoptr(Project) inner = project_around(path);
        g_autoptr(GPtrArray) ignored = paths_new();
        scope_of_folder(inner, &(struct patterns){0},
                        &(struct scope){files, ignored, ignored, ignored}, NULL);
    } else if (path_has_extension(path, ".sol")) {
        g_ptr_array_add(files, g_strdup(path));
    }
    return files;
}

/* A glob reaches tests and dependencies only if it means nothing else. */
static void find_from(const struct selector *selector, const char *base, const char *path,
                      GPtrArray *found)
{
    struct anchored entry = anchor(base, path);
    g_autofree char *real = path_real(entry.folder);
    add_matches(found, entry, selector->ordinary);
    if (!found->len && real && !g_str_equal(real, entry.folder))
        add_matches(found, (struct anchored){real, entry.glob}, selector->ordinary);
    if (!found->len)
        add_matches(found, entry, selector->packed);
    if (!found->len && selector->is_folder) {
        g_autoptr(GPtrArray) set_aside = files_at(selector->project, entry.folder);
        add_matches(found, entry, set_aside);
    }
    g_free(entry.folder);
    g_clear_pointer(&entry.glob, g_regex_unref);
}

static void find_from_bases(const struct selector *selector, const char *path, GPtrArray *found)
{
    FOR_EACH (const char, base, selector->bases) {
        if (!found->len)
            find_from(selector, base, path, found);
    }
    bool is_found = found->len;
    for (guint i = 0; !is_found && i < selector->projects->len; i++) {
        GPtrArray *more = paths_new();
        find_from(selector, selector->projects->pdata[i], path, more);
        g_ptr_array_extend_and_steal(found, more);
    }
}

static void find_at_any_depth(const struct selector *selector, const char *path, GPtrArray *found)
{
    const char *top = selector->project->top->path;
    g_autofree char *tidy = path_join("/", path);
    g_autoptr(GRegex) glob = glob_regex("(?:^|/)", tidy + 1);
    const char *plain = strpbrk(tidy, WILDCARDS) ? "" : tidy;
    FOR_EACH (const char, file, selector->ordinary) {
        const char *rest = strstr(file, plain) ? path_within(file, top) : NULL;
        if (glob && rest && g_regex_match(glob, rest, 0, NULL))
            g_ptr_array_add(found, g_strdup(file));
    }
}

/* Whether it leads to something, though that may be no part of this target. */
static bool exists_from_a_base(const struct selector *selector, const char *path, size_t length)
{
    g_autofree char *start = g_strndup(path, length);
    FOR_EACH (const char, base, selector->bases) {
        if (folder_has(base, start))
            return true;
    }
    return false;
}

static void find_path(const struct selector *selector, const char *path, GPtrArray *found)
{
    if (*path == '/')
        find_from(selector, "/", path, found);
    path += strspn(path, "/");
    if (found->len || !*path)
        return;
    const char *slash = strchr(path, '/');
    if (slash || !strpbrk(path, WILDCARDS))
        find_from_bases(selector, path, found);
    if (!found->len && !exists_from_a_base(selector, path, strlen(path)))
        find_at_any_depth(selector, path, found);
    /* Some contests put the name of the repository first. */
    if (!found->len && slash && strchr(slash + 1, '/') &&
        !exists_from_a_base(selector, path, slash - path))
        find_from_bases(selector, slash + 1 + strspn(slash + 1, "/"), found);
}

static GPtrArray *files_meant(const struct selector *selector, const struct scope_entry *entry)
{
    GPtrArray *found = paths_new();
    FOR_EACH (const char, path, entry->readings) {
        g_autofree char *of_contract = g_strconcat(path, ".sol", NULL);
        if (!found->len)
            find_path(selector, path, found);
        if (!found->len && *path && !strchr(path_name(path), '.'))
            find_path(selector, of_contract, found);
    }
    return found;
}

/* A file that is listed by name outweighs an excluded folder, which outweighs a listed one. */
enum weight { UNLISTED, LISTED_WITH_OTHERS, EXCLUDED_WITH_OTHERS, LISTED, EXCLUDED };

static enum weight weight_of(const struct scope_entry *entry, const char *file)
{
    bool by_name = false;
    FOR_EACH (const char, path, entry->readings)
        by_name |= g_str_equal(path_name(path), path_name(file));
    if (entry->excludes)
        return by_name ? EXCLUDED : EXCLUDED_WITH_OTHERS;
    return by_name ? LISTED : LISTED_WITH_OTHERS;
}

static int by_bytes(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

/* From each file that an entry means to its enum weight. */
static GTree *weigh_files(const struct selector *selector, struct scope_file *file)
{
    GTree *weights = g_tree_new_full(by_bytes, NULL, g_free, NULL);
    FOR_EACH (struct scope_entry, entry, file->entries) {
        g_autoptr(GPtrArray) found = files_meant(selector, entry);
        entry->has_matched |= found->len > 0;
        FOR_EACH (const char, path, found) {
            enum weight weight = weight_of(entry, path);
            if (weight > GPOINTER_TO_UINT(g_tree_lookup(weights, path)))
                g_tree_replace(weights, g_strdup(path), GUINT_TO_POINTER(weight));
        }
    }
    return weights;
}

static GPtrArray *bases_for(const struct project *project, const char *scope_path)
{
    g_autofree char *place = path_place(scope_path), *here = path_real(".");
    path_go_up(place);
    const char *const folders[] = {place, project->top->path, project->root->path,
                                   project->named->path, here};
    GPtrArray *bases = paths_new();
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        if (folders[i] && !paths_have(bases, folders[i]))
            g_ptr_array_add(bases, g_strdup(folders[i]));
    }
    return bases;
}

static GPtrArray *projects_with(struct project *project, const GPtrArray *files)
{
    GPtrArray *roots = paths_new();
    FOR_EACH (const char, file, files) {
        const struct folder *folder = project_folder_of(project, file);
        while (folder && !folder->is_marked)
            folder = folder->parent;
        if (folder && path_within(folder->path, project->top->path) &&
            !paths_have(roots, folder->path))
            g_ptr_array_add(roots, g_strdup(folder->path));
    }
    return roots;
}

static bool is_chosen(GTree *weights, const char *path)
{
    enum weight weight = GPOINTER_TO_UINT(g_tree_lookup(weights, path));
    return weight == LISTED || weight == LISTED_WITH_OTHERS;
}

static void add_set_aside(struct scope *scope, GTree *weights, const struct project *project,
                          const struct patterns *patterns)
{
    for (GTreeNode *node = g_tree_node_first(weights); node; node = g_tree_node_next(node)) {
        const char *path = g_tree_node_key(node);
        if (is_chosen(weights, path) && !patterns_match(patterns->exclude, project, path))
            g_ptr_array_add(scope->files, project_typed_path(project, path));
    }
}

void scope_select(struct scope *scope, struct scope_file *file, struct project *project,
                  const struct patterns *patterns, bool is_folder)
{
    g_autoptr(GPtrArray) typed = g_steal_pointer(&scope->files), ordinary = paths_new();
    guint built = typed->len;
    g_ptr_array_extend_and_steal(typed, g_steal_pointer(&scope->strays));
    scope->files = paths_new();
    scope->strays = paths_new();
    FOR_EACH (const char, path, typed)
        g_ptr_array_add(ordinary, path_place(path));

    g_autoptr(GPtrArray) bases = bases_for(project, file->path), none = paths_new();
    g_autoptr(GPtrArray) projects = projects_with(project, ordinary);
    struct selector selector = {project,  is_folder, bases,
                                projects, ordinary,  project->staged ? scope->left_out : none};
    g_autoptr(GTree) weights = weigh_files(&selector, file);
    for (guint i = 0; i < typed->len; i++) {
        const char *path = ordinary->pdata[i];
        if (is_chosen(weights, path) || patterns_match(patterns->include, project, path))
            g_ptr_array_add(scope->files, g_strdup(typed->pdata[i]));
        else
            g_ptr_array_add(i < built ? scope->out_of_scope : scope->left_out,
                            g_strdup(typed->pdata[i]));
        g_tree_remove(weights, path);
    }
    add_set_aside(scope, weights, project, patterns);
}
