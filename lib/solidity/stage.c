#include "solidity/stage.h"

#include "solidity/config/preference.h"
#include "solidity/explorer/bundle.h"
#include "solidity/explorer/lineage.h"
#include "solidity/imports/remapping.h"
#include "solidity/path.h"
#include "solidity/repair.h"
#include "solidity/source.h"
#include "sys/cleanup.h"
#include "sys/error.h"
#include "sys/file.h"
#include "sys/list.h"
#include "sys/paths.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <utime.h>

#define STAGED "staged/"
#define HASH_LENGTH 16
#define DAY ((time_t)24 * 60 * 60)
#define DAYS_KEPT 7

const char *staged_name(const char *file)
{
    for (const char *at = file; (at = strstr(at, STAGED));) {
        at += strlen(STAGED);
        if (strspn(at, "0123456789abcdef") == HASH_LENGTH && at[HASH_LENGTH] == '/')
            return at + HASH_LENGTH + 1;
    }
    return NULL;
}

static bool cannot_stage(const char *path, GError **error)
{
    return fail(error, "cannot be unpacked into %s: %s", path, g_strerror(errno));
}

static bool is_older(const char *path, time_t age)
{
    struct stat about;
    return stat(path, &about) != 0 || time(NULL) - about.st_mtime > age;
}

/* Once a day, so that a batch of thousands does not list the folder thousands of times. */
static void remove_unused_folders(void)
{
    g_autofree char *staged = cache_path(STAGED), *stamp = cache_path(STAGED "swept");
    if (!is_older(stamp, DAY) || !g_file_set_contents(stamp, "", 0, NULL))
        return;
    g_autoptr(GPtrArray) names = folder_names(staged);
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *folder = g_build_filename(staged, names->pdata[i], NULL);
        if (is_older(folder, DAYS_KEPT * DAY))
            remove_tree(folder);
    }
}

static char *make_folder(const GString *bytes, GError **error)
{
    g_autofree char *hash =
        g_compute_checksum_for_string(G_CHECKSUM_SHA256, bytes->str, (gssize)bytes->len);
    g_autofree char *relative = g_strdup_printf(STAGED "%.*s", HASH_LENGTH, hash);
    g_autofree char *folder = cache_path(relative);
    char *real = g_mkdir_with_parents(folder, 0700) == 0 ? path_real(folder) : NULL;
    if (!real) {
        cannot_stage(folder, error);
        return NULL;
    }
    utime(real, NULL);
    remove_unused_folders();
    return real;
}

/* Each file is checked and written atomically, so runs may race, and damage is mended. */
static bool write_file(const char *path, const char *text, GError **error)
{
    g_autoptr(GString) present = file_read(path, BUNDLE_SIZE_LIMIT, NULL);
    if (present && present->len == strlen(text) && g_str_equal(present->str, text))
        return true;
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return cannot_stage(folder, error);
    if (g_file_set_contents(path, text, -1, error))
        return true;
    g_prefix_error(error, "cannot be unpacked: ");
    return false;
}

static struct manifest *manifest_of(const struct bundle *bundle, const char *folder)
{
    struct manifest *manifest = manifest_new(folder);
    preferences_add(manifest->preferences, NULL, bundle->solc_version, NULL, false);
    preferences_add(manifest->preferences, NULL, NULL, bundle->evm_version, false);
    FOR_EACH (const char, remapping, bundle->remappings)
        manifest_add_remapping(manifest, remapping);
    return manifest;
}

static void index_file(struct project *project, const char *path)
{
    GPtrArray *namesakes = g_hash_table_lookup(project->staged, path_name(path));
    if (!namesakes)
        g_hash_table_insert(project->staged, g_strdup(path_name(path)), namesakes = paths_new());
    g_ptr_array_add(namesakes, g_strdup(path));
}

static bool declares_contract(const char *text, const char *name)
{
    if (!name || !strstr(text, name))
        return false;
    g_autoptr(Source) source = source_from_text("", text, strlen(text));
    FOR_EACH (const struct span, contract, source->contracts) {
        if (g_str_equal(contract->name, name))
            return true;
    }
    return false;
}

/* Packages come under their npm names, their addresses, or the folders of the author's machine. */
static bool is_set_aside(const char *name)
{
    return g_regex_match_simple(
        "^(__/)*(@|(lib|npm|dependencies|\\.deps|hardhat|forge-std|solmate|solady|scripts?|"
        "openzeppelin[^/]*|https?:|github(\\.com)?)/)"
        "|(^|/)(node_modules|tests?|mocks?)/|\\.[ts]\\.sol$",
        name, G_REGEX_RAW, 0);
}

/* The package that a file lies in, such as "lib/core/" or "@acme/core/", or NULL. */
static char *package_around(const char *name)
{
    g_auto(GStrv) parts = g_regex_split_simple(
        "^((?:.*/)?(?:lib|npm|dependencies|node_modules)/(?:@[^/]+/)?[^/]+/|@[^/]+/[^/]+/)", name,
        G_REGEX_RAW, 0);
    return g_strv_length(parts) > 1 ? g_strdup(parts[1]) : NULL;
}

static const char *verified_file(const struct bundle *bundle)
{
    for (GTreeNode *file = g_tree_node_first(bundle->files); file; file = g_tree_node_next(file)) {
        if (declares_contract(g_tree_node_value(file), bundle->contract))
            return g_tree_node_key(file);
    }
    return NULL;
}

/* The verified contract is audited wherever it lies: a proxy is often a library's own. If it lies
 * in a package, that package is judged as a project would be. */
static void choose_files(const struct bundle *bundle, const struct project *project,
                         const struct patterns *patterns, struct scope *scope)
{
    const char *verified = verified_file(bundle);
    g_autofree char *package = verified ? package_around(verified) : NULL;
    bool has_own = verified;
    for (GTreeNode *file = g_tree_node_first(bundle->files); file; file = g_tree_node_next(file))
        has_own = has_own || !is_set_aside(g_tree_node_key(file));

    for (GTreeNode *file = g_tree_node_first(bundle->files); file; file = g_tree_node_next(file)) {
        const char *name = g_tree_node_key(file);
        char *path = g_build_filename(project->root->path, name, NULL);
        const char *inner =
            package && g_str_has_prefix(name, package) ? name + strlen(package) : name;
        bool is_audited = !has_own || !is_set_aside(inner) ||
                          declares_contract(g_tree_node_value(file), bundle->contract) ||
                          patterns_match(patterns->include, project, path);
        is_audited = is_audited && !patterns_match(patterns->exclude, project, path);
        g_ptr_array_add(is_audited ? scope->files : scope->left_out, path);
    }
}

void stage_audit_bases(const struct project *project, const struct patterns *patterns,
                       const GPtrArray *sources, struct scope *scope)
{
    g_autoptr(GPtrArray) lineage = lineage_of(project->verified, sources);
    FOR_EACH (struct source, source, lineage) {
        guint index = 0;
        if (source->audited || patterns_match(patterns->exclude, project, source->path) ||
            !g_ptr_array_find_with_equal_func(scope->left_out, source->path, g_str_equal, &index))
            continue;
        source->audited = true;
        g_ptr_array_remove_index(scope->left_out, index);
    }
}

struct project *stage_bundle(const char *path, const struct patterns *patterns, struct scope *scope,
                             GError **error)
{
    g_autoptr(GError) unread = NULL;
    g_autoptr(GString) bytes = file_read(path, BUNDLE_SIZE_LIMIT, &unread);
    if (!bytes) {
        fail(error, "%s", unread->message + strlen(path) + 1);
        return NULL;
    }
    g_autoptr(GString) text = repair_encoding(bytes->str, bytes->len);
    g_autoptr(Bundle) bundle = bundle_parse(text->str, error);
    g_autofree char *folder = bundle ? make_folder(text, error) : NULL;
    if (!folder)
        return NULL;

    g_autoptr(Project) project = project_staged(folder, manifest_of(bundle, folder));
    for (GTreeNode *file = g_tree_node_first(bundle->files); file; file = g_tree_node_next(file)) {
        g_autofree char *staged = g_build_filename(folder, g_tree_node_key(file), NULL);
        if (!write_file(staged, g_tree_node_value(file), error))
            return NULL;
        index_file(project, staged);
    }
    if (scope)
        choose_files(bundle, project, patterns, scope);
    if (scope && bundle->proxy)
        scope->proxy = g_strjoin(" ", path, bundle->proxy, NULL);
    project->verified = g_strdup(bundle->contract);
    return g_steal_pointer(&project);
}
