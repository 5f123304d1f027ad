/* Naming index files, and keeping their folder bounded. */
#include "rag/index/index_file.h"

#include "sys/cache.h"
#include "sys/error.h"
#include "sys/paths.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct stored {
    char *path;
    struct stat about;
};

char *index_file_path(const char *folder, const struct embedder *embedder, const char *version)
{
    g_autofree char *real_path = realpath(folder, NULL);
    g_autoptr(GChecksum) key = key_new("knowledge index");
    key_add(key, version);
    key_add(key, real_path);
    key_add(key, embedder ? embedder->base : NULL);
    key_add(key, embedder ? embedder->model : NULL);
    g_autofree char *relative = g_strdup_printf("index/%.32s.db", g_checksum_get_string(key));
    return cache_path(relative);
}

void index_file_touch(const char *path)
{
    utimensat(AT_FDCWD, path, NULL, 0);
}

static int most_recent_first(const void *left, const void *right)
{
    const struct stored *one = left, *other = right;
    return (one->about.st_mtime < other->about.st_mtime) -
           (one->about.st_mtime > other->about.st_mtime);
}

static GArray *files_beside(const char *path)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(struct stored));
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        struct stored file = {g_build_filename(folder, name, NULL)};
        stat(file.path, &file.about);
        g_array_append_val(files, file);
    }
    g_array_sort(files, most_recent_first);
    return files;
}

static void make_room(const char *path)
{
    g_autoptr(GArray) files = files_beside(path);
    guint64 total = 0;
    for (guint i = 0; i < files->len; i++) {
        const struct stored *file = &g_array_index(files, struct stored, i);
        total += (guint64)file->about.st_size;
        bool left_by_killed_save = g_str_has_prefix(file->path, path);
        if (!g_str_equal(file->path, path) && (left_by_killed_save || total > cache_limit()))
            unlink(file->path);
        g_free(file->path);
    }
}

void index_file_save(struct database *database, const char *path)
{
    static bool warned;
    g_autoptr(GError) error = NULL;
    if (!database_save(database, path, &error) && !warned) {
        complain("the knowledge index is not kept for next time: %s", error->message);
        warned = true;
    }
    make_room(path);
}
