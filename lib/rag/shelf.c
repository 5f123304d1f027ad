/* Every run lists every report, so this does one stat for each and nothing more. */
#include "rag/shelf.h"

#include "sys/cache.h"
#include "sys/error.h"
#include "sys/file.h"

#include <errno.h>
#include <fts.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

enum { FILE_LIMIT = 100000, MEGABYTE_LIMIT = 256 };

void shelf_free(struct shelf *shelf)
{
    g_free(shelf->path);
    g_hash_table_unref(shelf->stamps);
    g_free(shelf->fingerprint);
    g_free(shelf->problem);
    g_free(shelf);
}

static int by_name(const FTSENT **one, const FTSENT **other)
{
    return strcmp((*one)->fts_name, (*other)->fts_name);
}

static bool is_markdown(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && (!g_ascii_strcasecmp(dot, ".md") || !g_ascii_strcasecmp(dot, ".markdown"));
}

/* The time of the inode's change, unlike the time of the file's, cannot be set back. */
static char *stamp_of(const struct stat *status)
{
    return g_strdup_printf("%jx.%jx.%jx.%lx", (uintmax_t)status->st_ino, (uintmax_t)status->st_size,
                           (uintmax_t)status->st_ctim.tv_sec, status->st_ctim.tv_nsec);
}

/* A folder that several links lead to is listed once. */
static bool is_first_visit(GHashTable *visited, const struct stat *status)
{
    return g_hash_table_add(
        visited, g_strdup_printf("%jx.%jx", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino));
}

static bool add_files(struct shelf *shelf, FTS *walk, GChecksum *fingerprint, GError **error)
{
    const FTSENT *root = fts_read(walk);
    if (root->fts_info != FTS_D)
        return fail(error, "%s: %s", shelf->path, g_strerror(root->fts_errno ?: ENOTDIR));

    g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t root_length = root->fts_pathlen, bytes = 0;
    for (FTSENT *entry; (entry = fts_read(walk));) {
        const char *name = entry->fts_name;
        if (entry->fts_level > 0 && (*name == '.' || g_str_equal(name, "node_modules"))) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_D) {
            if (!is_first_visit(visited, entry->fts_statp))
                fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_F && is_markdown(name)) {
            const char *within = entry->fts_path + root_length;
            within += *within == '/';
            char *stamp = stamp_of(entry->fts_statp);
            g_hash_table_insert(shelf->stamps, g_strdup(within), stamp);
            key_add(fingerprint, within);
            key_add(fingerprint, stamp);
            bytes += (size_t)entry->fts_statp->st_size;
        } else if (entry->fts_errno && !shelf->problem) {
            shelf->problem =
                g_strdup_printf("%s: %s", entry->fts_path, g_strerror(entry->fts_errno));
        }
        if (g_hash_table_size(shelf->stamps) > FILE_LIMIT || bytes > MEGABYTE_LIMIT * MEGABYTE)
            return fail(error, "%s: over the limit of %d Markdown files or %d MB in one folder",
                        shelf->path, FILE_LIMIT, MEGABYTE_LIMIT);
    }
    return true;
}

struct shelf *shelf_list(const char *path, GError **error)
{
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, by_name);
    if (!walk) {
        fail(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }

    struct shelf *shelf = g_new0(struct shelf, 1);
    shelf->path = g_strdup(path);
    shelf->stamps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GChecksum) fingerprint = key_new("knowledge folder");
    if (add_files(shelf, walk, fingerprint, error))
        shelf->fingerprint = g_strdup(g_checksum_get_string(fingerprint));
    else
        g_clear_pointer(&shelf, shelf_free);
    fts_close(walk);
    return shelf;
}
