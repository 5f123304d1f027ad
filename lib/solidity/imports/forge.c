#include "solidity/imports/forge.h"

#include "solidity/imports/inference.h"
#include "solidity/imports/remapping.h"
#include "solidity/path.h"
#include "sys/list.h"

#include <string.h>

struct forge {
    GPtrArray *declared;
    GPtrArray *inferred;   /* from the libraries outside node_modules; NULL until needed */
    GPtrArray *configured; /* of struct folder: the libraries that have a foundry.toml */
    GHashTable *by_name;   /* from the first name in an import to its remappings */
};

void forge_free(struct forge *forge)
{
    g_ptr_array_unref(forge->declared);
    g_clear_pointer(&forge->inferred, g_ptr_array_unref);
    g_ptr_array_unref(forge->configured);
    g_hash_table_unref(forge->by_name);
    g_free(forge);
}

/* A list that takes a remapping only if no earlier one covers it. */
struct selection {
    GPtrArray *kept;
    GHashTable *keys; /* "context:prefix" of each */
};

static char *key_of(const struct remapping *remapping)
{
    return g_strconcat(remapping->context, ":", remapping->prefix, NULL);
}

static bool is_covered(const struct selection *selection, const struct remapping *remapping)
{
    g_autofree char *key = key_of(remapping);
    if (g_str_has_suffix(key, ".sol"))
        return g_hash_table_contains(selection->keys, key);
    for (char *slash; (slash = strrchr(key, '/')); *slash = '\0') {
        slash[1] = '\0';
        if (g_hash_table_contains(selection->keys, key))
            return true;
    }
    return false;
}

static void select_remapping(struct selection *selection, const struct remapping *remapping)
{
    const char *prefix = remapping->prefix;
    bool is_whole = g_str_has_suffix(prefix, "/") || g_str_has_suffix(prefix, ".sol");
    g_autofree char *whole = g_strconcat(prefix, is_whole ? "" : "/", NULL);
    struct remapping *copy = remapping_new(remapping->context, whole, remapping->target, "/");
    if (is_covered(selection, copy)) {
        remapping_free(copy);
        return;
    }
    g_hash_table_add(selection->keys, key_of(copy));
    g_ptr_array_add(selection->kept, copy);
}

/* Nothing may remap the project's own src/, test/ or script/. */
static bool names_own_folder(const struct folder *folder, const char *prefix)
{
    g_autofree char *path = path_join(folder->path, prefix);
    return g_str_has_suffix(prefix, "/") && (paths_have(folder->manifest->source_folders, path) ||
                                             paths_have(folder->manifest->test_folders, path));
}

static void select_all(GPtrArray *kept, const GPtrArray *remappings)
{
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct selection selection = {kept, keys};
    FOR_EACH (const struct remapping, remapping, remappings)
        select_remapping(&selection, remapping);
}

static struct forge *forge_of(struct folder *folder)
{
    if (!folder->forge) {
        folder->forge = g_new(struct forge, 1);
        *folder->forge =
            (struct forge){.declared = remappings_new(),
                           .configured = g_ptr_array_new(),
                           .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                            (GDestroyNotify)g_ptr_array_unref)};
        g_autoptr(GPtrArray) allowed = g_ptr_array_new();
        FOR_EACH (struct remapping, remapping, folder->manifest->remappings) {
            if (!names_own_folder(folder, remapping->prefix))
                g_ptr_array_add(allowed, remapping);
        }
        select_all(folder->forge->declared, allowed);
    }
    return folder->forge;
}

const GPtrArray *forge_declared_remappings(struct folder *folder)
{
    return forge_of(folder)->declared;
}

static bool is_npm(const char *holder)
{
    return g_str_equal(path_name(holder), "node_modules");
}

/* The real path of a library; NULL if it is none, or may not be read. */
static char *admit_library(struct project *project, const char *path)
{
    g_autofree char *real = *path_name(path) == '.' ? NULL : path_real(path);
    bool is_library =
        real && g_file_test(real, G_FILE_TEST_IS_DIR) && project_admits(project, path, real);
    return is_library ? g_steal_pointer(&real) : NULL;
}

/* Name by name, so that a folder's own contents come before a sibling with a longer name. */
static int by_target(const void *a, const void *b)
{
    const struct remapping *left = *(void *const *)a, *right = *(void *const *)b;
    g_autofree char *mine = g_strdelimit(g_strdup(left->target), "/", '\1');
    g_autofree char *theirs = g_strdelimit(g_strdup(right->target), "/", '\1');
    return strcmp(mine, theirs);
}

static void survey_libraries(struct project *project, const struct folder *folder)
{
    struct forge *forge = folder->forge;
    forge->inferred = g_ptr_array_new();
    FOR_EACH (const char, holder, folder->manifest->library_folders) {
        g_autoptr(GPtrArray) names = folder_names(holder);
        for (guint i = 0; names && i < names->len; i++) {
            g_autofree char *path = g_build_filename(holder, names->pdata[i], NULL);
            bool is_configured = folder_has(path, "foundry.toml");
            g_autofree char *real =
                is_configured || !is_npm(holder) ? admit_library(project, path) : NULL;
            if (real && is_configured)
                g_ptr_array_add(forge->configured, project_folder(project, real));
            if (real && !is_npm(holder))
                infer_remappings(path, project->top->path, forge->inferred);
        }
    }
    g_ptr_array_sort(forge->inferred, by_target);
}

static bool begins_with_name(const char *prefix, const char *name)
{
    return strcspn(prefix, "/") == strlen(name) && g_str_has_prefix(prefix, name);
}

static size_t depth_of(const struct remapping *remapping)
{
    size_t slashes = 0;
    for (const char *at = remapping->target; *at; at++)
        slashes += *at == '/' && at[1];
    return slashes;
}

/* Among the libraries of one folder, a src beats even a target that lies closer. */
static const struct remapping *best_inferred(const GPtrArray *inferred, const char *holder,
                                             const char *name)
{
    const struct remapping *best = NULL;
    FOR_EACH (const struct remapping, other, inferred) {
        if (begins_with_name(other->prefix, name) && path_within(other->target, holder) &&
            (!best || depth_of(other) < depth_of(best) ||
             (g_str_has_suffix(other->target, "/src/") &&
              !g_str_has_suffix(best->target, "/src/"))))
            best = other;
    }
    return best;
}

static void offer_inferred(struct project *project, const struct folder *folder, const char *name,
                           GPtrArray *offers)
{
    FOR_EACH (const char, holder, folder->manifest->library_folders) {
        g_autoptr(GPtrArray) in_package = g_ptr_array_new();
        g_autofree char *package = g_build_filename(holder, name, NULL);
        g_autofree char *real = is_npm(holder) && *name ? admit_library(project, package) : NULL;
        if (real)
            infer_remappings(package, project->top->path, in_package);
        g_ptr_array_sort(in_package, by_target);
        const struct remapping *best =
            best_inferred(real ? in_package : folder->forge->inferred, holder, name);
        if (best)
            g_ptr_array_add(offers, remapping_new("", best->prefix, best->target, "/"));
    }
}

/* forge leaves a library's contexts as they were written, so they are seen from the project. */
static void offer_configured(struct project *project, const struct folder *folder,
                             struct folder *library, const char *name, GPtrArray *offers)
{
    const GPtrArray *remappings = forge_remappings(project, library, name);
    FOR_EACH (const struct remapping, remapping, remappings) {
        const char *context = path_within(remapping->context, library->path);
        g_ptr_array_add(offers, remapping_new(context ? context : remapping->context,
                                              remapping->prefix, remapping->target, folder->path));
    }
    const GPtrArray *folders = library->manifest->source_folders;
    if (folders->len && g_str_equal(path_name(library->path), name)) {
        g_autofree char *prefix = g_strconcat(name, "/", NULL);
        g_ptr_array_add(offers, remapping_new("", prefix, folders->pdata[0], "/"));
    }
}

/* Broader prefixes come first, and among equal ones the target that lies closest. */
static int by_precedence(const void *a, const void *b)
{
    const struct remapping *left = *(void *const *)a, *right = *(void *const *)b;
    int order = strcmp(left->prefix, right->prefix);
    return order ? order : COMPARE(depth_of(left), depth_of(right));
}

/* A library's remapping gives way even to one of the project's for a part of its prefix. */
static bool gives_way(const struct remapping *offer, const GPtrArray *declared)
{
    FOR_EACH (const struct remapping, own, declared) {
        if (g_str_equal(own->context, offer->context) &&
            g_str_has_prefix(own->prefix, offer->prefix))
            return true;
    }
    return false;
}

static GPtrArray *offers_of_libraries(struct project *project, const struct folder *folder,
                                      const char *name)
{
    GPtrArray *offers = remappings_new();
    if (!folder->manifest->infers_remappings)
        return offers;
    if (!folder->forge->inferred)
        survey_libraries(project, folder);
    FOR_EACH (struct folder, library, folder->forge->configured)
        offer_configured(project, folder, library, name, offers);
    offer_inferred(project, folder, name, offers);
    g_ptr_array_sort(offers, by_precedence);
    return offers;
}

const GPtrArray *forge_remappings(struct project *project, struct folder *folder,
                                  const char *import)
{
    struct forge *forge = forge_of(folder);
    g_autofree char *name = g_strndup(import, strcspn(import, "/"));
    GPtrArray *kept = g_hash_table_lookup(forge->by_name, name);
    if (kept)
        return kept;
    /* The list is known before it is filled, which ends a cycle of linked libraries. */
    g_hash_table_insert(forge->by_name, g_strdup(name), kept = remappings_new());

    g_autoptr(GPtrArray) offers = offers_of_libraries(project, folder, name);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    FOR_EACH (struct remapping, remapping, forge->declared) {
        if (begins_with_name(remapping->prefix, name))
            g_ptr_array_add(all, remapping);
    }
    g_autoptr(GPtrArray) declared = g_ptr_array_copy(all, NULL, NULL);
    FOR_EACH (struct remapping, offer, offers) {
        if (!gives_way(offer, declared) && !names_own_folder(folder, offer->prefix))
            g_ptr_array_add(all, offer);
    }
    select_all(kept, all);
    return kept;
}
