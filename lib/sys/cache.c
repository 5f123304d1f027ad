#include "sys/cache.h"

#include "sys/cleanup.h"
#include "sys/file.h"
#include "sys/list.h"
#include "sys/options.h"
#include "sys/paths.h"
#include "sys/sealed.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_LIMIT_MEGABYTES 2048

GChecksum *key_new(const char *purpose)
{
    GChecksum *key = g_checksum_new(G_CHECKSUM_SHA256);
    key_add(key, AUDITAI_VERSION);
    key_add(key, purpose);
    return key;
}

void key_add_bytes(GChecksum *key, const void *data, size_t length)
{
    /* The length keeps ("ab", "c") apart from ("a", "bc"). */
    guint64 prefix = length;
    g_checksum_update(key, (const guchar *)&prefix, sizeof prefix);
    g_checksum_update(key, data, (gssize)length);
}

void key_add(GChecksum *key, const char *text)
{
    key_add_bytes(key, text, text ? strlen(text) + 1 : 0);
}

void key_add_stamp(GChecksum *key, const char *path)
{
    struct stat about = {0};
    stat(path, &about);
    const gint64 stamp[] = {about.st_size, about.st_mtim.tv_sec, about.st_mtim.tv_nsec};
    key_add_bytes(key, stamp, sizeof stamp);
}

static char *entry_path(const char *key)
{
    g_autofree char *relative = g_build_filename("entries", key, NULL);
    return cache_path(relative);
}

GString *cache_get(const char *key)
{
    g_autofree char *path = entry_path(key);
    return sealed_read(path);
}

static int open_own(const char *name)
{
    g_autofree char *path = cache_path(name);
    return open_private(path, 0);
}

struct stored {
    gint64 last_used;
    guint64 size;
    char path[];
};

static int least_recent_first(const void *left, const void *right)
{
    gint64 a = (*(const struct stored *const *)left)->last_used;
    gint64 b = (*(const struct stored *const *)right)->last_used;
    return COMPARE(a, b);
}

/* Lists the entries, and returns the bytes they hold. */
static guint64 take_stock(GPtrArray *stock)
{
    guint64 total = 0;
    g_autofree char *folder = cache_path("entries");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat about;
        if (stat(path, &about) < 0)
            continue;
        struct stored *entry = g_malloc(sizeof *entry + strlen(path) + 1);
        entry->last_used = about.st_mtim.tv_sec * 1000000000 + about.st_mtim.tv_nsec;
        entry->size = (guint64)about.st_size;
        g_stpcpy(entry->path, path);
        g_ptr_array_add(stock, entry);
        total += entry->size;
    }
    return total;
}

static guint64 shrink_to(guint64 wanted)
{
    g_autoptr(GPtrArray) stock = g_ptr_array_new_with_free_func(g_free);
    guint64 total = take_stock(stock);
    g_ptr_array_sort(stock, least_recent_first);
    FOR_EACH (const struct stored, entry, stock) {
        if (total > wanted && unlink(entry->path) == 0)
            total -= entry->size;
    }
    return total;
}

/* A running total spares each write a scan of the folder. */
static void account_for(size_t added)
{
    int fd = open_own("size");
    if (fd < 0)
        return;
    flock(fd, LOCK_EX);
    guint64 total;
    if (pread(fd, &total, sizeof total, 0) == sizeof total)
        total += added;
    else
        total = cache_size();
    if (total > cache_limit())
        total = shrink_to(cache_limit() / 4 * 3);
    TEMP_FAILURE_RETRY(pwrite(fd, &total, sizeof total, 0));
    close(fd);
}

void cache_put(const char *key, const char *data, size_t length)
{
    g_autofree char *path = entry_path(key);
    if (sealed_write(path, data, length))
        account_for(length + sizeof(guint32));
}

/* Each key locks one byte of a single empty file, so locks leave nothing to clear away. */
int cache_lock(const char *key)
{
    struct flock byte = {.l_type = F_WRLCK, .l_start = g_str_hash(key), .l_len = 1};
    int fd = open_own("lock");
    if (fd >= 0)
        TEMP_FAILURE_RETRY(fcntl(fd, F_OFD_SETLKW, &byte));
    return fd;
}

void cache_unlock(int lock)
{
    if (lock >= 0)
        close(lock);
}

guint64 cache_size(void)
{
    g_autoptr(GPtrArray) stock = g_ptr_array_new_with_free_func(g_free);
    return take_stock(stock);
}

guint64 cache_limit(void)
{
    double megabytes = setting_number("AUDITAI_CACHE_LIMIT", DEFAULT_LIMIT_MEGABYTES);
    return (guint64)(MIN(megabytes, G_MAXUINT32) * (double)MEGABYTE);
}

void cache_clear(void)
{
    static const char *const ours[] = {"entries", "size", "index", "staged", "batch"};
    for (size_t i = 0; i < G_N_ELEMENTS(ours); i++) {
        g_autofree char *path = cache_path(ours[i]);
        remove_tree(path);
    }
}
