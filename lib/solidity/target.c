/* From a path to its target. */
#include "solidity/target.h"

#include "solidity/config/evm.h"
#include "solidity/config/inheritance.h"
#include "solidity/config/preference.h"
#include "solidity/explorer/bundle.h"
#include "solidity/graph.h"
#include "solidity/imports/remapping.h"
#include "solidity/path.h"
#include "solidity/scope/selection.h"
#include "solidity/stage.h"
#include "sys/cache.h"
#include "sys/error.h"
#include "sys/file.h"
#include "sys/list.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

bool choices_check(const struct choices *choices, GError **error)
{
    for (char **text = choices->remappings; text && *text; text++) {
        struct remapping *remapping = remapping_parse(*text, "/");
        if (!remapping)
            return fail(error, "--remap takes [CONTEXT:]PREFIX=FOLDER, not \"%s\"", *text);
        remapping_free(remapping);
    }
    if (choices->evm_version && !evm_named(choices->evm_version)) {
        g_autofree char *names = evm_names();
        return fail(error, "--evm-version takes one of %s, not \"%s\"", names,
                    choices->evm_version);
    }
    if (!choices->solc || version_parse(choices->solc) != NO_VERSION)
        return true;
    g_autofree char *program = g_find_program_in_path(choices->solc);
    return program || fail(error, "--solc takes a version such as 0.8.20, or a program, not \"%s\"",
                           choices->solc);
}

static struct target *target_new(const char *name, const struct choices *choices)
{
    struct target *target = g_new(struct target, 1);
    *target = (struct target){
        .name = g_strdup(name),
        .root = g_strdup("."),
        .sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free),
        .solc = g_strdup(choices->solc),
        .evm_version = g_strdup(evm_named(choices->evm_version)),
        .user_remappings = g_strdupv(choices->remappings),
        .scope_path = g_strdup(choices->scope_file ? choices->scope_file->path : NULL),
        .manifests = paths_new(),
        .scope = {paths_new(), paths_new(), paths_new(), paths_new(), paths_new()}};
    return target;
}

void target_free(struct target *target)
{
    if (!target)
        return;
    g_free(target->name);
    g_free(target->root);
    g_ptr_array_unref(target->sources);
    g_free(target->solc);
    g_clear_pointer(&target->preferences, g_ptr_array_unref);
    g_free(target->evm_version);
    g_free(target->problem);
    g_strfreev(target->user_remappings);
    g_ptr_array_unref(target->manifests);
    g_ptr_array_unref(target->scope.files);
    g_ptr_array_unref(target->scope.left_out);
    g_ptr_array_unref(target->scope.warnings);
    g_ptr_array_unref(target->scope.strays);
    g_ptr_array_unref(target->scope.out_of_scope);
    g_free(target->scope_path);
    g_free(target->scope.proxy);
    g_free(target);
}

/* A user may think from the working directory or from the project; what exists decides. */
static void add_user_remappings(struct project *project, char **texts)
{
    g_autofree char *here = path_real(".");
    for (; texts && *texts; texts++) {
        struct remapping *remapping = remapping_parse(*texts, project->root->path);
        struct remapping *from_here = here ? remapping_parse(*texts, here) : NULL;
        if (from_here &&
            (access(from_here->target, F_OK) == 0 || access(remapping->target, F_OK))) {
            g_free(remapping->target);
            remapping->target = g_steal_pointer(&from_here->target);
        }
        if (remapping)
            g_ptr_array_add(project->remappings, remapping);
        remapping_free(from_here);
    }
}

static void note_manifests(struct target *target, const struct project *project)
{
    GList *paths = g_list_sort(g_hash_table_get_keys(project->folders), (GCompareFunc)strcmp);
    for (const GList *path = paths; path; path = path->next) {
        const struct folder *folder = g_hash_table_lookup(project->folders, path->data);
        if (!path_within(folder->path, project->top->path))
            continue;
        FOR_EACH (const char, file, folder->manifest->files)
            g_ptr_array_add(target->manifests, project_typed_path(project, file));
        FOR_EACH (const char, warning, folder->manifest->warnings)
            g_ptr_array_add(target->scope.warnings, g_strdup(warning));
    }
    g_list_free(paths);
}

/* A missing import still leaves code to read; a target with no code at all is refused. */
static void note_if_nothing_to_audit(struct target *target, const GPtrArray *sources)
{
    const char *problem = NULL;
    FOR_EACH (const struct source, source, sources) {
        if (source->audited && source->declares)
            return;
        problem = problem ? problem : source->problem;
    }
    target->is_void = !problem;
    target->problem =
        problem ? g_strdup(problem) : g_strdup_printf("%s has no Solidity code", target->name);
}

static bool load(struct target *target, struct project *project, const GPtrArray *files,
                 GError **error)
{
    add_user_remappings(project, target->user_remappings);
    g_autoptr(GPtrArray) sources = graph_load(project, files, error);
    if (!sources)
        return false;
    note_if_nothing_to_audit(target, sources);
    if (!target->problem)
        g_ptr_array_extend_and_steal(target->sources, g_steal_pointer(&sources));

    g_free(target->root);
    target->root = project_typed_path(project, project->root->path);
    target->preferences = preferences_of_sources(project, target->sources);
    note_manifests(target, project);
    return true;
}

static void scope_of_file(const struct project *project, const char *path,
                          const struct patterns *patterns, struct scope *scope)
{
    g_autofree char *absolute = path_join(project->named->path, path_name(path));
    if (!patterns_match(patterns->exclude, project, absolute))
        g_ptr_array_add(scope->files, g_strdup(path));
}

/* --include makes audited files of the imports of a lone file. */
static void include_imports(struct target *target, const struct project *project,
                            const struct patterns *patterns)
{
    FOR_EACH (struct source, source, target->sources) {
        g_autofree char *real =
            source->audited || !patterns->include ? NULL : path_real(source->path);
        if (real && patterns_match(patterns->include, project, real) &&
            !patterns_match(patterns->exclude, project, real))
            source->audited = true;
    }
}

/* Archives made on macOS have a ._A.sol beside each A.sol. */
static bool is_apple_double(const char *path)
{
    static const char magic[] = {0, 5, 22, 7};
    g_autoptr(GString) bytes =
        g_str_has_prefix(path_name(path), "._") ? file_read(path, MEGABYTE, NULL) : NULL;
    return bytes && bytes->len >= sizeof magic && memcmp(bytes->str, magic, sizeof magic) == 0;
}

/* A scope file may list what a folder's audit would set aside, even if that is all of it. */
static bool choose_files(struct target *target, struct project *project,
                         const struct choices *choices, GError **error)
{
    const char *path = target->name;
    struct scope *scope = &target->scope;
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    if (is_folder && !scope_of_folder(project, &choices->patterns, scope, error)) {
        /* Foundry and Hardhat name a folder of output after each source, and `find` lists it. */
        target->is_void = path_has_extension(path, ".sol") && !scope->files->len;
        if (!choices->scope_file || scope->files->len || !scope->left_out->len)
            return false;
        g_clear_error(error);
    } else if (!is_folder && !project->staged) {
        scope_of_file(project, path, &choices->patterns, scope);
    }
    if (choices->scope_file)
        scope_select(scope, choices->scope_file, project, &choices->patterns, is_folder);
    target->is_void = scope->files->len == 0;
    if (target->is_void && choices->scope_file)
        return fail(error, "has no file that %s lists", choices->scope_file->path);
    return !target->is_void || fail(error, "has nothing to audit but what is excluded");
}

static bool resolve(struct target *target, const struct choices *choices, GError **error)
{
    const struct patterns *patterns = &choices->patterns;
    const char *path = target->name;
    struct scope *scope = &target->scope;
    if (g_str_equal(path, "-") || g_str_has_prefix(path, "/dev/fd/") ||
        g_str_equal(path, "/dev/stdin"))
        return fail(error, "is a pipe, which only one engine could read; save it to a file");
    if (access(path, R_OK) != 0)
        return errno == ENOENT ? fail(error, "does not exist")
                               : fail(error, "cannot be read: %s", g_strerror(errno));
    if (!g_utf8_validate(path, -1, NULL))
        return fail(error, "has a name that is not UTF-8; rename it");

    if (is_apple_double(path)) {
        target->is_void = true;
        return fail(error, "holds only what macOS notes about another file");
    }

    g_autoptr(Project) project =
        is_bundle(path) ? stage_bundle(path, patterns, scope, error) : project_around(path);
    if (!project || !choose_files(target, project, choices, error) ||
        !load(target, project, scope->files, error))
        return false;
    scope_settle_strays(scope, target->sources);
    if (project->verified && !choices->scope_file)
        stage_audit_bases(project, patterns, target->sources, scope);
    if (!project->staged && !g_file_test(path, G_FILE_TEST_IS_DIR))
        include_imports(target, project, patterns);
    return true;
}

static struct target *conclude(struct target *target, const GError *error)
{
    if (error)
        target->problem =
            g_strdup_printf("%s %s", *target->name ? target->name : "\"\"", error->message);
    return target;
}

struct target *target_resolve(const char *path, const struct choices *choices)
{
    g_autoptr(GError) error = NULL;
    struct target *target = target_new(path, choices);
    resolve(target, choices, &error);
    return conclude(target, error);
}

struct target *target_of_files(const char *name, const GPtrArray *files,
                               const struct choices *choices)
{
    g_autoptr(GError) error = NULL;
    struct target *target = target_new(name, choices);
    /* In a user's own record, the name may be only a label. */
    const char *anchor = access(name, F_OK) == 0 || files->len == 0 ? name : files->pdata[0];
    g_autoptr(Project) project =
        is_bundle(anchor) ? stage_bundle(anchor, NULL, NULL, &error) : project_around(anchor);
    if (project)
        load(target, project, files, &error);
    return conclude(target, error);
}

struct target *target_widened(const struct target *target, const GPtrArray *more)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    FOR_EACH (const struct source, source, target->sources) {
        if (source->audited)
            g_ptr_array_add(files, source->path);
    }
    g_ptr_array_extend(files, (GPtrArray *)more, NULL, NULL);
    struct target *wider = target_of_files(target->name, files,
                                           &(struct choices){.remappings = target->user_remappings,
                                                             .solc = target->solc,
                                                             .evm_version = target->evm_version});
    FOR_EACH (const char, path, target->scope.out_of_scope)
        g_ptr_array_add(wider->scope.out_of_scope, g_strdup(path));
    if (target->has_given_preferences) {
        g_clear_pointer(&wider->preferences, g_ptr_array_unref);
        wider->preferences = g_ptr_array_ref(target->preferences);
        wider->has_given_preferences = true;
    }
    return wider;
}

static int compare_name(const void *name, const void *source)
{
    return strcmp(name, (*(struct source *const *)source)->name);
}

const struct source *target_source_named(const struct target *target, const char *name)
{
    const GPtrArray *sources = target->sources;
    struct source **found =
        sources->len ? bsearch(name, sources->pdata, sources->len, sizeof(void *), compare_name)
                     : NULL;
    return found ? *found : NULL;
}

void target_add_to_key(const struct target *target, GChecksum *key)
{
    g_autoptr(cJSON) json = preferences_to_json(target->preferences);
    g_autofree char *preferences = json_print(json);
    const char *const settings[] = {target->name, target->solc, preferences, target->evm_version,
                                    target->problem};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        key_add(key, settings[i] ? settings[i] : "");
    FOR_EACH (const struct source, source, target->sources) {
        key_add(key, source->name);
        key_add(key, source->path);
        key_add(key, source->audited ? "audited" : "imported");
        key_add(key, source->problem ? source->problem : "");
        key_add_bytes(key, source->text, source->length);
    }
}
