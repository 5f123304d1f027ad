/* An earlier path is relative to a folder that we do not know. So each earlier file proposes the
 * present files whose paths end most like its own, and each proposal implies a move of one folder
 * to another. A target moves as a whole, by the move that explains the most files. */
#include "report/baseline/counterpart.h"

#include "solidity/path.h"
#include "solidity/stage.h"
#include "sys/list.h"

/* More equally good counterparts than this leave too much doubt to be worth weighing. */
enum { MOST_CANDIDATES = 100 };

struct file {
    char *key;
    char *path; /* absolute; an earlier file's is taken from the root, for want of its folder */
    const char *target;
};

struct proposal {
    const struct file *old, *new;
    char *move;
    unsigned likeness; /* by how the paths end, and then by whether they are typed alike */
    unsigned votes;    /* for the move */
};

static void file_free(void *data)
{
    struct file *file = data;

    g_free(file->key);
    g_free(file->path);
    g_free(file);
}

static void proposal_free(void *proposal)
{
    g_free(((struct proposal *)proposal)->move);
    g_free(proposal);
}

/* The files of a bundle lie in the cache, under a name that changes with any of them. */
char *counterpart_key_of(const char *target, const char *file)
{
    g_autofree char *path =
        staged_name(file) ? g_build_filename(target, staged_name(file), NULL) : g_strdup(file);

    return g_canonicalize_filename(path, NULL);
}

char *counterpart_key(const cJSON *finding)
{
    return counterpart_key_of(json_text(finding, "target"), finding_location(finding).file);
}

static void add_file(GPtrArray *files, GHashTable *seen, const char *target, const char *typed,
                     bool is_earlier)
{
    g_autofree char *key = counterpart_key_of(target, typed);

    if (g_hash_table_contains(seen, key))
        return;
    struct file file = {.key = g_steal_pointer(&key), .target = target};
    file.path = is_earlier && !staged_name(typed) ? g_canonicalize_filename(typed, "/")
                                                  : g_strdup(file.key);
    g_hash_table_add(seen, file.key);
    g_ptr_array_add(files, g_memdup2(&file, sizeof file));
}

static GPtrArray *files_in(const GPtrArray *records, bool is_earlier)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(file_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    FOR_EACH (const cJSON, record, records) {
        const char *target = json_text(record, "target");
        enum kind kind = record_kind(record);
        const cJSON *file, *listed = kind == KIND_TARGET ? json_get(record, "files") : NULL;

        cJSON_ArrayForEach (file, listed) {
            if (cJSON_IsString(file))
                add_file(files, seen, target, file->valuestring, is_earlier);
        }
        if (kind == KIND_FINDING)
            add_file(files, seen, target, finding_location(record).file, is_earlier);
        if (kind == KIND_STATUS && path_has_extension(target, ".sol"))
            add_file(files, seen, target, target, is_earlier);
    }
    return files;
}

/* From each ending of a path, such as "/src/A.sol" and "/A.sol", to the files that have it. */
static GHashTable *index_endings(const GPtrArray *files)
{
    GHashTable *endings =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);

    FOR_EACH (struct file, file, files) {
        for (char *ending = file->path; ending; ending = strchr(ending + 1, '/')) {
            GPtrArray *alike = g_hash_table_lookup(endings, ending);

            if (!alike)
                g_hash_table_insert(endings, ending, alike = g_ptr_array_new());
            g_ptr_array_add(alike, file);
        }
    }
    return endings;
}

static void propose(GPtrArray *proposals, const struct file *old, const struct file *new)
{
    const char *ending = old->path;

    while (!g_str_has_suffix(new->path, ending))
        ending = strchrnul(ending + 1, '/');
    int shared = (int)strlen(ending);
    struct proposal proposal = {old, new,
                                g_strdup_printf("%.*s\n%.*s", (int)strlen(old->path) - shared,
                                                old->path, (int)strlen(new->path) - shared,
                                                new->path),
                                2 * (unsigned)shared + g_str_equal(old->key, new->key)};
    g_ptr_array_add(proposals, g_memdup2(&proposal, sizeof proposal));
}

static GHashTable *targets_in(const GPtrArray *records)
{
    GHashTable *targets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    FOR_EACH (const cJSON, record, records) {
        if (record_kind(record) == KIND_STATUS || record_kind(record) == KIND_TARGET)
            g_hash_table_add(targets, g_canonicalize_filename(json_text(record, "target"), NULL));
    }
    return targets;
}

/* "." and ".." are other folders from wherever one stands. */
static bool is_named(const char *target)
{
    return target[strspn(target, "./")];
}

/* A target that both audits name has not moved. */
static bool has_stayed(const char *target, GHashTable *present_targets)
{
    g_autofree char *path = g_canonicalize_filename(target, NULL);

    return is_named(target) && g_hash_table_contains(present_targets, path);
}

/* From each earlier target to a number that is positive if it is still where it was. One file
 * shows that of a named target, but it takes most files for ".", where a namesake may lie. */
static GHashTable *presence_of_targets(const GPtrArray *earlier)
{
    GHashTable *presence = g_hash_table_new(g_str_hash, g_str_equal);

    FOR_EACH (const struct file, old, earlier) {
        int count = GPOINTER_TO_INT(g_hash_table_lookup(presence, old->target));

        count += g_file_test(old->key, G_FILE_TEST_EXISTS) ? 1 : is_named(old->target) ? 0 : -1;
        g_hash_table_insert(presence, (char *)old->target, GINT_TO_POINTER(count));
    }
    return presence;
}

/* Whether the two are in one tree, and not in two copies of it. Outside git, only the earlier
 * target shows how far the tree reaches. */
static bool are_neighbours(const struct file *old, const struct file *new)
{
    g_autofree char *target = g_canonicalize_filename(old->target, NULL);
    g_autofree char *ours = checkout_around(old->key), *theirs = checkout_around(new->key);

    return ours || theirs ? g_strcmp0(ours, theirs) == 0 : path_within(new->key, target) != NULL;
}

static GPtrArray *proposals_for(const GPtrArray *earlier, const GPtrArray *present,
                                GHashTable *present_targets)
{
    GPtrArray *proposals = g_ptr_array_new_with_free_func(proposal_free);
    g_autoptr(GHashTable) endings = index_endings(present);
    g_autoptr(GHashTable) presence = presence_of_targets(earlier);

    FOR_EACH (const struct file, old, earlier) {
        const GPtrArray *same = g_hash_table_lookup(endings, old->key), *alike = NULL;
        const char *ending = has_stayed(old->target, present_targets) ? NULL : old->path;
        bool is_in_place = GPOINTER_TO_INT(g_hash_table_lookup(presence, old->target)) > 0;

        for (guint i = 0; same && i < same->len; i++) {
            if (g_str_equal(((const struct file *)same->pdata[i])->key, old->key))
                propose(proposals, old, same->pdata[i]);
        }
        for (; ending && !alike; ending = strchr(ending + 1, '/'))
            alike = g_hash_table_lookup(endings, ending);
        for (guint i = 0; alike && alike->len <= MOST_CANDIDATES && i < alike->len; i++) {
            const struct file *new = alike->pdata[i];

            if (!g_str_equal(new->key, old->key) && !(is_in_place && are_neighbours(old, new)))
                propose(proposals, old, new);
        }
    }
    return proposals;
}

static int best_first(const void *left, const void *right)
{
    const struct proposal *a = *(void *const *)left, *b = *(void *const *)right;
    int order = COMPARE(b->votes, a->votes);

    return order ? order : COMPARE(b->likeness, a->likeness);
}

static void rank(GPtrArray *proposals)
{
    g_autoptr(GHashTable) votes = g_hash_table_new(g_str_hash, g_str_equal);

    FOR_EACH (const struct proposal, proposal, proposals) {
        unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(votes, proposal->move));

        g_hash_table_insert(votes, proposal->move, GUINT_TO_POINTER(count + 1));
    }
    FOR_EACH (struct proposal, proposal, proposals)
        proposal->votes = GPOINTER_TO_UINT(g_hash_table_lookup(votes, proposal->move));
    g_ptr_array_sort(proposals, best_first);
}

/* Whether another free file is as good a counterpart. The sort is stable, so it would follow. */
static bool is_in_doubt(const GPtrArray *proposals, guint index, GHashTable *counterparts)
{
    const struct proposal *proposal = proposals->pdata[index];

    for (guint i = index + 1; i < proposals->len; i++) {
        const struct proposal *rival = proposals->pdata[i];

        if (rival->old != proposal->old || best_first(&proposal, &rival) != 0)
            break;
        if (!g_hash_table_contains(counterparts, rival->new->key))
            return true;
    }
    return false;
}

GHashTable *counterparts_of(const GPtrArray *earlier_records, const GPtrArray *present_records)
{
    GHashTable *counterparts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) moves = g_hash_table_new(g_str_hash, g_str_equal); /* by target */
    g_autoptr(GHashTable) present_targets = targets_in(present_records);
    g_autoptr(GPtrArray) earlier = files_in(earlier_records, true);
    g_autoptr(GPtrArray) present = files_in(present_records, false);
    g_autoptr(GPtrArray) proposals = proposals_for(earlier, present, present_targets);

    rank(proposals);
    for (guint i = 0; i < proposals->len; i++) {
        const struct proposal *proposal = proposals->pdata[i];
        const char *move = g_hash_table_lookup(moves, proposal->old->target);

        if (g_hash_table_contains(counterparts, proposal->new->key))
            continue;
        /* A guess could excuse a new bug, so a target in doubt gets a move that fits nothing. */
        if (!move) {
            move = is_in_doubt(proposals, i, counterparts) ? "" : proposal->move;
            g_hash_table_insert(moves, (char *)proposal->old->target, (char *)move);
        }
        if (g_str_equal(move, proposal->move))
            g_hash_table_insert(counterparts, g_strdup(proposal->new->key),
                                g_strdup(proposal->old->key));
    }
    return counterparts;
}
