#include "solidity/resolve.h"

#include "solidity/cure.h"
#include "solidity/libraries.h"
#include "solidity/path.h"
#include "solidity/remapping.h"
#include "solidity/spelling.h"
#include "sys/list.h"

#include <limits.h>
#include <string.h>

#define PLACES_SHOWN 4

struct search {
    struct project *project;
    struct folder *builder;
    const char *importer;
    struct folder *home; /* the importer's */
    const char *import;
    bool ignores_case;
    GPtrArray *tried;
    char *found;
    const char *refusal; /* why a file that exists was not taken */
};

/* An absolute import tells nothing of how far an unmarked project reaches. */
static bool is_absolute_and_foreign(const struct search *search, const char *real)
{
    return *search->import == '/' && !path_within(real, search->project->top->path) &&
           !remappings_choose(search->project->remappings, search->importer, search->import);
}

/* Each `try` says whether the search is over. This one takes `path`. */
static bool try_path(struct search *search, char *path)
{
    struct project *project = search->project;
    g_autofree char *wanted = path;
    if (!wanted)
        return false;
    if (search->tried->len < PLACES_SHOWN && !paths_have(search->tried, wanted))
        g_ptr_array_add(search->tried, g_strdup(wanted));

    g_autofree char *place =
        search->ignores_case ? path_ignoring_case(project->listings, wanted) : g_strdup(wanted);
    bool is_file = place && g_file_test(place, G_FILE_TEST_IS_REGULAR);
    g_autofree char *real = is_file ? path_real(place) : NULL;
    if (!real)
        return false;
    if (!project_admits(project, place, real) || is_absolute_and_foreign(search, real))
        search->refusal = "it lies outside the project and its dependencies; if it belongs to "
                          "them, name a folder that holds both, or allow its folder with --remap";
    else if (!g_str_has_suffix(real, ".sol"))
        search->refusal = "it is not a .sol file";
    else
        search->found = g_steal_pointer(&real);
    return search->found;
}

static bool try_in(struct search *search, const char *folder)
{
    return try_path(search, path_join(folder, search->import));
}

static bool try_best(struct search *search, const GPtrArray *remappings)
{
    const struct remapping *best = remappings_choose(remappings, search->importer, search->import);
    return best && try_path(search, remapping_apply(best, search->importer, search->import));
}

static bool try_each(struct search *search, const GPtrArray *remappings)
{
    FOR_EACH (const struct remapping, remapping, remappings) {
        if (try_path(search, remapping_apply(remapping, search->importer, search->import)))
            return true;
    }
    return false;
}

static bool try_exports(struct search *search, const char *modules)
{
    g_autofree char *name = package_in(search->import);
    g_autofree char *path = path_join(modules, name), *real = path_real(path);
    const char *inside = search->import + strlen(name);
    if (*inside++ != '/' || !real || !project_admits(search->project, path, real))
        return false;
    const GPtrArray *exports = project_folder(search->project, real)->manifest->exports;
    const struct remapping *best = remappings_choose(exports, search->importer, inside);
    return best && try_path(search, remapping_apply(best, search->importer, inside));
}

/* From the importer's real folder, which is what makes pnpm's links work. */
static bool try_node_modules(struct search *search)
{
    for (const struct folder *folder = search->home; folder; folder = folder->parent) {
        g_autofree char *modules = g_build_filename(folder->path, "node_modules", NULL);
        if ((folder->manifest->package_name || folder_has(folder->path, "node_modules")) &&
            (try_in(search, modules) || try_exports(search, modules)))
            return true;
    }
    return false;
}

static bool is_inside(const struct folder *folder, const struct folder *outer)
{
    return folder && path_within(folder->path, outer->path);
}

struct folder *builder_of(struct project *project, const char *file)
{
    struct folder *builder = NULL;
    for (struct folder *folder = project_folder_of(project, file);
         is_inside(folder, project->root) && folder != project->root; folder = folder->parent) {
        const struct manifest *manifest = folder->manifest;
        if (folder_holds_packages(folder))
            builder = NULL;
        else if (!builder && (manifest->source_folders->len || manifest->remappings->len))
            builder = folder;
    }
    return builder ? builder : project->root;
}

static struct folder *package_of(const struct search *search)
{
    struct folder *folder = search->home;
    while (folder && !folder->is_marked && folder != search->project->root)
        folder = folder->parent;
    return folder ? folder : search->project->root;
}

/* What the builder does not provide, a library or an enclosing monorepo may. */
static bool try_around(struct search *search, struct folder *start)
{
    struct project *project = search->project;
    for (struct folder *folder = start; folder; folder = folder->parent) {
        if (!is_inside(folder, project->loose) && !path_passes(folder->path, "node_modules"))
            break;
        if (try_best(search, folder->manifest->remappings) ||
            try_each(search, own_libraries(project, folder)) ||
            try_each(search, nested_libraries(project, folder)) ||
            try_each(search, workspace_packages(project, folder)) || try_in(search, folder->path))
            return true;
    }
    return false;
}

bool is_relative_import(const char *import)
{
    return g_str_has_prefix(import, "./") || g_str_has_prefix(import, "../");
}

static bool try_everywhere(struct search *search)
{
    if (is_relative_import(search->import))
        return try_in(search, search->home->path);
    if (remappings_choose(search->project->remappings, search->importer, search->import))
        return try_best(search, search->project->remappings);

    struct folder *builder = search->builder;
    return try_best(search, builder->manifest->remappings) ||
           try_in(search, package_of(search)->path) || try_in(search, builder->path) ||
           try_node_modules(search) || try_each(search, own_libraries(search->project, builder)) ||
           try_around(search, search->home) || try_around(search, builder);
}

static size_t shared_ending(const char *a, const char *b)
{
    size_t a_length = strlen(a), b_length = strlen(b), shared = 0;
    while (shared < MIN(a_length, b_length) && a[a_length - shared - 1] == b[b_length - shared - 1])
        shared++;
    return shared;
}

/* Explorers drop or respell folders. The one staged file whose path ends most alike is meant. */
static bool try_staged_namesake(struct search *search)
{
    g_autofree char *wanted =
        g_strconcat(search->import, g_str_has_suffix(search->import, ".sol") ? "" : ".sol", NULL);
    const GPtrArray *namesakes = g_hash_table_lookup(search->project->staged, path_name(wanted));
    const char *best = NULL;
    size_t most = 0;
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        const char *path = namesakes->pdata[i];
        size_t shared = shared_ending(path, wanted);
        if (shared >= most && !g_str_equal(path, search->importer)) {
            best = best && shared == most ? NULL : path;
            most = shared;
        }
    }
    return try_path(search, g_strdup(best));
}

static bool try_other_spellings(struct search *search)
{
    struct search lenient = *search;
    g_autoptr(GPtrArray) unshown = paths_new();
    g_autofree char *import = import_respelled(search->import);
    lenient.import = import;
    lenient.ignores_case = true;
    lenient.tried = unshown;
    try_everywhere(&lenient);
    search->found = lenient.found;
    return search->found;
}

static void explain(const struct search *search, struct miss *miss)
{
    struct project *project = search->project;
    if (search->refusal) {
        miss->sentence =
            g_strdup_printf("will not import \"%s\": %s", search->import, search->refusal);
        return;
    }

    g_autoptr(GString) places = g_string_new(NULL);
    FOR_EACH (const char, path, search->tried) {
        g_autofree char *typed = project_typed_path(project, path);
        g_string_append_printf(places, "%s%s", places->len ? ", " : "", typed);
    }
    g_autofree char *installation = cure_by_installing(project, search->home, search->import);
    g_autofree char *other = installation ? NULL : cure_by_hand(project, search->import);
    if (installation) {
        g_autofree char *package = package_in(search->import);
        miss->cause = g_strjoin(": ", package, installation, NULL);
    }
    miss->sentence = g_strdup_printf("cannot find the import \"%s\" (tried %s); %s", search->import,
                                     places->str, installation ? installation : other);
}

char *resolve_import(struct project *project, struct folder *builder, const char *importer,
                     const char *import, struct miss *miss)
{
    if (strlen(import) >= PATH_MAX) {
        miss->sentence = g_strdup("an import is longer than any path");
        return NULL;
    }
    g_autoptr(GPtrArray) tried = paths_new();
    struct search search = {.project = project,
                            .builder = builder,
                            .importer = importer,
                            .home = project_folder_of(project, importer),
                            .import = import,
                            .tried = tried};
    if (!try_everywhere(&search) && !(project->staged && try_staged_namesake(&search)) &&
        !try_other_spellings(&search))
        explain(&search, miss);
    return search.found;
}
