/* Every folder with Solidity files proposes itself as the sources of the library that it lies in.
 * On the way up, the proposals of one library are narrowed to one. The rules are Foundry's, odd
 * ones included, since they decide which file is deployed. */
#include "solidity/imports/inference.h"

#include "solidity/imports/remapping.h"
#include "solidity/path.h"
#include "sys/list.h"

#include <dirent.h>
#include <string.h>

struct proposal {
    char *library, *sources;
    int nesting; /* the lib and node_modules folders above it */
};

/* A folder that is being searched. */
struct place {
    const char *path;
    const char *library; /* the one that it lies in */
    const char *start;   /* the nearest lib or node_modules, or where the search began */
    int nesting;
};

struct search {
    bool is_npm; /* imports of such packages name the folder of sources themselves */
    const char *top;
    GHashTable *linked; /* the real folders that links have led to */
};

static void proposal_free(void *data)
{
    struct proposal *proposal = data;
    g_free(proposal->library);
    g_free(proposal->sources);
    g_free(proposal);
}

static bool is_named(const char *path, const char *name)
{
    return g_str_equal(path_name(path), name);
}

static bool holds_sources(const char *path)
{
    return is_named(path, "src") || is_named(path, "contracts");
}

static bool holds_libraries(const char *path)
{
    return is_named(path, "lib") || is_named(path, "node_modules");
}

static bool holds_tests(const char *path)
{
    return is_named(path, "test") || is_named(path, "tests") || is_named(path, "demo");
}

/* A link is followed once, and never back to a folder that it lies in. */
static bool is_new_folder(struct search *search, const char *folder, const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return false;
    if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return true;
    g_autofree char *real = path_real(path), *real_folder = path_real(folder);
    return real && real_folder && !path_within(real_folder, real) &&
           (path_within(real, search->top) || path_passes(real, "node_modules")) &&
           g_hash_table_add(search->linked, g_steal_pointer(&real));
}

/* Lists the subfolders, and says whether there is a Solidity file. The type in a directory entry
 * spares a stat of each file, which would be most of the work. */
static bool list_folder(struct search *search, const char *folder, GPtrArray *subfolders)
{
    bool has_solidity = false;
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        g_autofree struct dirent *entry = entries[i];
        if (*entry->d_name == '.' || holds_tests(entry->d_name))
            continue;
        g_autofree char *path = g_build_filename(folder, entry->d_name, NULL);
        if (entry->d_type == DT_DIR ||
            (entry->d_type != DT_REG && is_new_folder(search, folder, path)))
            g_ptr_array_add(subfolders, g_steal_pointer(&path));
        else
            has_solidity |= g_str_has_suffix(entry->d_name, ".sol");
    }
    g_free((void *)entries);
    return has_solidity;
}

/* A lone src wins over all else. Otherwise the folder stands for all that its library proposed. */
static void merge(const struct search *search, const struct place *place, GPtrArray *proposals)
{
    guint src_count = 0, src_index = 0;
    for (guint i = 0; i < proposals->len; i++) {
        if (is_named(((struct proposal *)proposals->pdata[i])->sources, "src")) {
            src_count++;
            src_index = i;
        }
    }
    for (guint i = proposals->len; i-- > 0;) {
        const struct proposal *proposal = proposals->pdata[i];
        if (src_count == 1 ? i != src_index : proposal->nesting == place->nesting)
            g_ptr_array_remove_index(proposals, i);
    }
    const char *sources = search->is_npm ? place->library : place->path;
    bool is_no_library = place->nesting > 0 && g_str_equal(sources, place->library) &&
                         (holds_sources(sources) || holds_libraries(sources));
    if (src_count == 1 || is_no_library)
        return;
    struct proposal merged = {g_strdup(place->library), g_strdup(sources), place->nesting};
    g_ptr_array_add(proposals, g_memdup2(&merged, sizeof merged));
}

/* A lone proposal rises to the src or contracts around it, and a deep contracts to its library. */
static void widen(const struct place *place, struct proposal *proposal)
{
    char *sources = proposal->sources;
    const char *inside = path_within(sources, proposal->library);
    if (inside && strchr(inside, '/') &&
        (is_named(sources, "contracts") || g_str_has_suffix(sources, "/contracts/src"))) {
        proposal->sources = g_strdup(place->library);
        g_free(sources);
    } else if (!g_str_equal(sources, proposal->library)) {
        while (!holds_sources(sources) && !g_str_equal(sources, place->start) &&
               path_go_up(sources))
            continue;
    }
}

static GPtrArray *propose(struct search *search, const struct place *place)
{
    GPtrArray *proposals = g_ptr_array_new_with_free_func(proposal_free);
    g_autoptr(GPtrArray) subfolders = paths_new();
    bool has_solidity = list_folder(search, place->path, subfolders);
    FOR_EACH (const char, path, subfolders) {
        struct place inner = {path, place->library, place->start, place->nesting};
        if (holds_libraries(path))
            inner = (struct place){path, path, path, place->nesting + 1};
        else if (holds_libraries(place->path))
            inner.library = path;
        g_ptr_array_extend_and_steal(proposals, propose(search, &inner));
    }

    struct proposal *first = NULL;
    guint own = 0;
    FOR_EACH (struct proposal, proposal, proposals) {
        if (proposal->nesting != place->nesting)
            continue;
        first = first ? first : proposal;
        own += g_str_equal(proposal->library, place->library);
    }
    if (has_solidity || own > 1)
        merge(search, place, proposals);
    else if (first)
        widen(place, first);
    return proposals;
}

static GPtrArray *search_library(const char *path, const char *top)
{
    GPtrArray *remappings = remappings_new();
    g_autofree char *holder = g_path_get_dirname(path);
    g_autoptr(GHashTable) linked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct search search = {is_named(holder, "node_modules"), top, linked};
    g_autoptr(GPtrArray) proposals = propose(&search, &(struct place){path, path, path});
    FOR_EACH (const struct proposal, proposal, proposals) {
        g_autofree char *prefix = g_strconcat(path_name(proposal->library), "/", NULL);
        if (!holds_sources(proposal->library) && !is_named(proposal->library, "lib"))
            g_ptr_array_add(remappings, remapping_new("", prefix, proposal->sources, "/"));
    }
    return remappings;
}

void infer_remappings(const char *path, const char *top, GPtrArray *remappings)
{
    static _Thread_local GHashTable *known;
    if (!known)
        known = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *found = g_hash_table_lookup(known, path);
    if (!found)
        g_hash_table_insert(known, g_strdup(path), found = search_library(path, top));
    g_ptr_array_extend(remappings, found, NULL, NULL);
}
