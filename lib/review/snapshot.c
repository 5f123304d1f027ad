#include "review/snapshot.h"

#include "solidity/checkout/git.h"
#include "solidity/path.h"
#include "solidity/source.h"
#include "sys/cleanup.h"
#include "sys/error.h"
#include "sys/file.h"
#include "sys/list.h"

#include <errno.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

struct builder {
    struct snapshot *snapshot;
    const GPtrArray *named;
    GHashTable *links; /* path -> target. They are made last, so nothing is written through one. */
    GError **error;
};

static char *rebase(const char *path, const char *from, const char *to)
{
    const char *rest = path_within(path, from);

    return rest ? path_join(to, rest) : NULL;
}

char *snapshot_path(const struct snapshot *snapshot, const char *present)
{
    return rebase(present, snapshot->top, snapshot->folder);
}

char *snapshot_origin(const struct snapshot *snapshot, const char *earlier)
{
    return rebase(earlier, snapshot->folder, snapshot->top);
}

bool snapshot_make_room(const struct snapshot *snapshot, const char *earlier)
{
    g_autofree char *parent = g_path_get_dirname(earlier), *above = g_strdup(earlier);

    while (path_go_up(above) && path_within(above, snapshot->folder))
        if (g_file_test(above, G_FILE_TEST_IS_SYMLINK))
            return false;
    unlink(earlier);
    return g_mkdir_with_parents(parent, 0700) == 0;
}

static bool is_source_or_manifest(const char *path)
{
    return fnmatch("@(*.@(sol|toml|yaml|yml)|remappings.txt|@(package|lerna).json|hardhat.config.*|"
                   "truffle*.js)",
                   path_name(path), FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

static bool make_parent(const struct builder *builder, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);

    return g_mkdir_with_parents(parent, 0700) == 0 ||
           fail(builder->error, "cannot make %s: %s", parent, g_strerror(errno));
}

static bool put_file(const struct builder *builder, const char *path, const char *bytes,
                     size_t length)
{
    return make_parent(builder, path) &&
           g_file_set_contents_full(path, bytes, (gssize)length, G_FILE_SET_CONTENTS_NONE, 0600,
                                    builder->error);
}

/* A link into the work tree leads into the snapshot instead. */
static bool put_link(const struct builder *builder, const char *present, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(present);
    g_autofree char *target = g_canonicalize_filename(text, folder);
    char *inside = snapshot_path(builder->snapshot, target);
    char *path = snapshot_path(builder->snapshot, present);
    bool has_parent = make_parent(builder, path);

    g_hash_table_insert(builder->links, path, inside ? inside : g_steal_pointer(&target));
    return has_parent;
}

/* The revision's own files come first, so one that has been untracked since keeps its old text. */
static bool borrow(const struct builder *builder, const char *present)
{
    g_autofree char *path = snapshot_path(builder->snapshot, present);
    struct stat about;

    /* TMPDIR may lie in the work tree. */
    if (!path || lstat(present, &about) != 0 || path_within(builder->snapshot->folder, present) ||
        g_hash_table_contains(builder->snapshot->committed, path))
        return true;
    if (g_str_equal(path_name(present), ".git"))
        return put_file(builder, path, "", 0);
    if (S_ISLNK(about.st_mode)) {
        g_autofree char *text = g_file_read_link(present, NULL);

        return !text || put_link(builder, present, text);
    }
    if (S_ISDIR(about.st_mode)) {
        g_autoptr(GPtrArray) names = folder_names(present);

        for (guint i = 0; names && i < names->len; i++) {
            g_autofree char *child = path_join(present, names->pdata[i]);

            if (!borrow(builder, child))
                return false;
        }
        return true;
    }

    g_autoptr(GString) bytes =
        is_source_or_manifest(present) ? file_read(present, SOURCE_SIZE_LIMIT, NULL) : NULL;
    return !bytes || g_file_test(path, G_FILE_TEST_EXISTS) ||
           put_file(builder, path, bytes->str, bytes->len);
}

static bool borrow_untracked(const struct builder *builder, const char *top)
{
    g_autoptr(GPtrArray) untracked = git_untracked(top, builder->error);

    for (guint i = 0; untracked && i < untracked->len; i++) {
        g_autofree char *present = path_join(top, untracked->pdata[i]);

        if (!borrow(builder, present))
            return false;
    }
    return untracked;
}

static bool extract(const struct builder *builder, const char *top, const char *commit);

static bool extract_submodule(const struct builder *builder, const char *top, const char *commit)
{
    g_autofree char *real = path_real(top);
    g_autofree char *mark = path_join(top, ".git");
    bool is_checked_out = real && g_str_equal(real, top) && folder_has(top, ".git");
    g_autofree char *found = is_checked_out ? git_commit(top, commit, NULL) : NULL;

    return found ? extract(builder, top, found) && borrow(builder, mark) : borrow(builder, top);
}

static bool put_entry(const struct builder *builder, const char *top, const struct git_entry *entry)
{
    g_autofree char *present = path_join(top, entry->path);
    char *path = snapshot_path(builder->snapshot, present);

    g_hash_table_add(builder->snapshot->committed, path);
    return entry->kind == GIT_LINK
               ? put_link(builder, present, entry->contents->str)
               : put_file(builder, path, entry->contents->str, entry->contents->len);
}

/* git stores any name that it is given, though it would not check these out. */
static bool is_sound(const char *path)
{
    return !g_regex_match_simple("(^|/)(|\\.|\\.\\.|\\.git)(/|\\z)", path, G_REGEX_RAW, 0);
}

static bool extract(const struct builder *builder, const char *top, const char *commit)
{
    g_autoptr(GPtrArray) entries = git_tree(top, commit, builder->error);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();

    if (!entries)
        return false;
    FOR_EACH (struct git_entry, entry, entries) {
        g_autofree char *present = path_join(top, entry->path);

        if (!is_sound(entry->path))
            continue;
        if (entry->kind == GIT_SUBMODULE) {
            if (!extract_submodule(builder, present, entry->object))
                return false;
        } else if (entry->kind == GIT_LINK || is_source_or_manifest(present) ||
                   path_has_extension(present, ".md") || paths_have(builder->named, present)) {
            g_ptr_array_add(wanted, entry);
        }
    }
    if (!git_read(top, wanted, builder->error))
        return false;
    FOR_EACH (const struct git_entry, entry, wanted)
        if (!put_entry(builder, top, entry))
            return false;
    return borrow_untracked(builder, top);
}

/* Node looks for packages above the repository too. */
static void link_outer_packages(const struct builder *builder, const char *scratch)
{
    g_autofree char *outer = g_strdup(builder->snapshot->top);

    while (path_go_up(outer))
        if (folder_has(outer, "node_modules")) {
            g_hash_table_insert(builder->links, path_join(scratch, "node_modules"),
                                path_join(outer, "node_modules"));
            return;
        }
}

static bool make_links(const struct builder *builder)
{
    GHashTableIter each;
    char *path, *target;

    g_hash_table_iter_init(&each, builder->links);
    while (g_hash_table_iter_next(&each, (void **)&path, (void **)&target))
        if (symlink(target, path) != 0 && errno != EEXIST)
            return fail(builder->error, "cannot make %s: %s", path, g_strerror(errno));
    return true;
}

struct snapshot *snapshot_new(const char *top, const char *revision, const GPtrArray *named,
                              GError **error)
{
    g_autofree char *commit = git_commit(top, revision, error);
    g_autofree char *scratch = commit ? scratch_folder(error) : NULL;
    if (!scratch)
        return NULL;

    g_autofree char *real = path_real(scratch);
    g_autoptr(GHashTable) links = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(Snapshot) snapshot = g_new(struct snapshot, 1);
    *snapshot =
        (struct snapshot){g_strdup(top), path_join(real, path_name(top)), g_steal_pointer(&commit),
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};

    /* Finding ids count paths from the top of the project, which this folder marks. */
    g_autofree char *mark = path_join(snapshot->folder, ".git/HEAD");
    struct builder builder = {snapshot, named, links, error};
    link_outer_packages(&builder, real);
    if (!make_parent(&builder, mark) || !extract(&builder, top, snapshot->commit) ||
        !make_links(&builder))
        return NULL;
    return g_steal_pointer(&snapshot);
}

void snapshot_free(struct snapshot *snapshot)
{
    g_free(snapshot->top);
    g_free(snapshot->folder);
    g_free(snapshot->commit);
    g_hash_table_unref(snapshot->committed);
    g_free(snapshot);
}
