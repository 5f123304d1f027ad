/* Every run lists every report, so this does one stat for each and nothing more. */
#include "rag/index/corpus.h"

#include "sys/cache.h"
#include "sys/error.h"
#include "sys/file.h"

#include <errno.h>
#include <fts.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

enum { FILE_LIMIT = 100000, MEGABYTE_LIMIT = 256 };

void corpus_free(struct corpus *corpus)
{
    g_free(corpus->path);
    g_hash_table_unref(corpus->stamps);
    g_free(corpus->fingerprint);
    g_free(corpus->problem);
    g_free(corpus);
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

static bool add_files(struct corpus *corpus, FTS *walk, GChecksum *fingerprint, GError **error)
{
    const FTSENT *root = fts_read(walk);
    if (root->fts_info != FTS_D)
        return fail(error, "%s: %s", corpus->path, g_strerror(root->fts_errno ?: ENOTDIR));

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
            g_hash_table_insert(corpus->stamps, g_strdup(within), stamp);
            key_add(fingerprint, within);
            key_add(fingerprint, stamp);
            bytes += (size_t)entry->fts_statp->st_size;
        } else if (entry->fts_errno && !corpus->problem) {
            corpus->problem =
                g_strdup_printf("%s: %s", entry->fts_path, g_strerror(entry->fts_errno));
        }
        if (g_hash_table_size(corpus->stamps) > FILE_LIMIT || bytes > MEGABYTE_LIMIT * MEGABYTE)
            return fail(error, "%s: over the limit of %d Markdown files or %d MB in one folder",
                        corpus->path, FILE_LIMIT, MEGABYTE_LIMIT);
    }
    return true;
}

struct corpus *corpus_list(const char *path, GError **error)
{
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, by_name);
    if (!walk) {
        fail(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }

    struct corpus *corpus = g_new0(struct corpus, 1);
    corpus->path = g_strdup(path);
    corpus->stamps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GChecksum) fingerprint = key_new("knowledge folder");
    if (add_files(corpus, walk, fingerprint, error))
        corpus->fingerprint = g_strdup(g_checksum_get_string(fingerprint));
    else
        g_clear_pointer(&corpus, corpus_free);
    fts_close(walk);
    return corpus;
}
