#include "solidity/imports/resolve.h"

#include "solidity/imports/advice.h"
#include "solidity/imports/exports.h"
#include "solidity/imports/forge.h"
#include "solidity/imports/libraries.h"
#include "solidity/imports/remapping.h"
#include "solidity/imports/spelling.h"
#include "solidity/path.h"
#include "solidity/stage.h"
#include "sys/list.h"
#include "sys/text.h"

#include <limits.h>
#include <string.h>

#define PLACES_SHOWN 3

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
    else if (!path_has_extension(real, ".sol"))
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
    if (!real || !project_admits(search->project, path, real))
        return false;
    g_autofree char *subpath = g_strconcat(".", search->import + strlen(name), NULL);
    g_autoptr(GPtrArray) files =
        exports_resolve(project_folder(search->project, real)->manifest->exports, subpath);
    FOR_EACH (const char, file, files) {
        if (try_path(search, path_join(real, file)))
            return true;
    }
    return false;
}

/* Hardhat 3 goes by a package's exports. The others go by its folders. */
static bool try_node_modules(struct search *search, const struct folder *start)
{
    const struct manifest *settings = search->builder->manifest;
    bool prefers_exports = settings->uses_node && settings->is_module;
    for (const struct folder *folder = start; folder; folder = folder->parent) {
        if (!folder->manifest->package_name && !folder_has(folder->path, "node_modules"))
            continue;
        g_autofree char *modules = g_build_filename(folder->path, "node_modules", NULL);
        if ((prefers_exports && try_exports(search, modules)) || try_in(search, modules) ||
            try_exports(search, modules))
            return true;
    }
    return false;
}

/* Hardhat 2 and Truffle look from the project, so that all importers get its copy of a package.
 * Looking from the importer's real folder is what makes pnpm's links work. */
static bool try_packages(struct search *search)
{
    const struct manifest *settings = search->builder->manifest;
    return (settings->uses_node && !settings->is_module &&
            try_node_modules(search, search->builder)) ||
           try_node_modules(search, search->home) ||
           (settings->package_store && try_in(search, settings->package_store));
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

char *relative_place(struct folder *builder, const char *importer, const char *import)
{
    g_autofree char *folder = g_path_get_dirname(importer);
    g_autofree char *beside = path_join(folder, import);
    const char *name = path_within(beside, builder->path);
    const GPtrArray *remappings = builder->manifest->uses_foundry
                                      ? forge_declared_remappings(builder)
                                      : builder->manifest->remappings;
    const struct remapping *best = name ? remappings_choose(remappings, importer, name) : NULL;
    return best ? remapping_apply(best, importer, name) : g_steal_pointer(&beside);
}

static bool try_relative(struct search *search)
{
    return try_path(search, relative_place(search->builder, search->importer, search->import)) ||
           try_in(search, search->home->path);
}

/* forge lets a library import by paths from any of the folders that the importer lies in. */
static bool try_within_library(struct search *search)
{
    FOR_EACH (const char, holder, search->builder->manifest->library_folders) {
        for (const struct folder *folder = search->home->parent;
             folder && folder->parent && path_within(folder->parent->path, holder);
             folder = folder->parent) {
            if (try_in(search, folder->path))
                return true;
        }
    }
    return false;
}

static bool try_all_in(struct search *search, const GPtrArray *folders)
{
    FOR_EACH (const char, folder, folders) {
        if (try_in(search, folder))
            return true;
    }
    return false;
}

/* A library goes by its folder's name even if no remappings are inferred. */
static bool try_libraries(struct search *search)
{
    int name = (int)strcspn(search->import, "/");
    FOR_EACH (const char, holder, search->builder->manifest->library_folders) {
        g_autofree char *in_src =
            g_strdup_printf("%.*s/src%s", name, search->import, search->import + name);
        if (try_in(search, holder) || try_path(search, path_join(holder, in_src)))
            return true;
    }
    return false;
}

/* Where forge has solc look when no remapping applies. The project's file wins even in a library.
 */
static bool try_forge_folders(struct search *search)
{
    const struct folder *builder = search->builder;
    return try_in(search, builder->path) ||
           try_all_in(search, builder->manifest->include_folders) || try_libraries(search) ||
           try_within_library(search);
}

static bool is_absent_or_empty(const char *path)
{
    g_autoptr(GPtrArray) names = folder_names(path);
    return names ? names->len == 0 : !g_file_test(path, G_FILE_TEST_EXISTS);
}

/* A remapping that leads nowhere means a library that is not installed, and another copy of it is
 * not the code that is deployed. Packages from npm may have been hoisted, and Hardhat may build
 * the project without Foundry's libraries. */
static bool is_bound_to_remapping(const struct search *search)
{
    const struct manifest *settings = search->builder->manifest;
    if (!settings->uses_foundry || settings->uses_node)
        return false;
    const struct remapping *best = remappings_choose(forge_declared_remappings(search->builder),
                                                     search->importer, search->import);
    return best && !path_passes(best->target, "node_modules") && is_absent_or_empty(best->target);
}

static bool try_everywhere(struct search *search)
{
    if (is_relative_import(search->import))
        return try_relative(search);
    if (remappings_choose(search->project->remappings, search->importer, search->import))
        return try_best(search, search->project->remappings);

    struct folder *builder = search->builder;
    bool uses_foundry = builder->manifest->uses_foundry;
    if (uses_foundry &&
        try_best(search, forge_remappings(search->project, builder, search->import)))
        return true;
    if (is_bound_to_remapping(search))
        return false;
    /* What follows the framework's own way rescues projects that it could not build as they are. */
    return (uses_foundry && try_forge_folders(search)) ||
           try_best(search, builder->manifest->remappings) ||
           try_in(search, package_of(search)->path) || try_in(search, builder->path) ||
           try_packages(search) || try_each(search, own_libraries(search->project, builder)) ||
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

/* A line break in one of the project's names could otherwise forge a cure. */
G_GNUC_PRINTF(2, 3) static void add_line(GString *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = text_one_line(words);
    g_string_append_printf(text, "%s%s", text->len ? "\n" : "", line);
}

static void explain(const struct search *search, struct miss *miss)
{
    struct project *project = search->project;
    GString *text = g_string_new(NULL);
    if (search->refusal) {
        add_line(text, "will not import \"%s\": %s", search->import, search->refusal);
        miss->sentence = g_string_free(text, false);
        return;
    }

    g_autoptr(Advice) advice = advice_for(project, search->home, search->import);
    add_line(text, "cannot find the import \"%s\"", search->import);
    add_line(text, "Cause: %s.", advice->cause);
    add_line(text, "Cure: %s.", advice->cure);
    FOR_EACH (const char, path, search->tried) {
        g_autofree char *typed = project_typed_path(project, path);
        add_line(text, "Tried: %s", staged_name(typed) ? staged_name(typed) : typed);
    }
    miss->sentence = g_string_free(text, false);
    if (advice->is_command)
        miss->cause = g_strjoin("\n", advice->cause, advice->cure, NULL);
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
