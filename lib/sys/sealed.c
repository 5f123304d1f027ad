#include "sys/sealed.h"

#include "sys/error.h"
#include "sys/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

static guint32 seal_of(const char *data, size_t length)
{
    return GUINT32_TO_LE(crc32_z(1, (const Bytef *)data, length));
}

GString *sealed_read(const char *path)
{
    g_autoptr(GString) contents = file_read(path, G_MAXSSIZE, NULL);
    if (!contents || contents->len < sizeof(guint32))
        return NULL;
    size_t length = contents->len - sizeof(guint32);
    guint32 seal = seal_of(contents->str, length);
    if (memcmp(contents->str + length, &seal, sizeof seal) != 0)
        return NULL;
    utimensat(AT_FDCWD, path, NULL, 0);
    return g_string_truncate(g_steal_pointer(&contents), length);
}

int open_private(const char *path, int flags)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    return open(path, O_RDWR | O_CREAT | O_CLOEXEC | flags, 0600);
}

static bool write_with_seal(const char *path, const char *data, size_t length)
{
    int fd = open_private(path, O_TRUNC);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "w");
    if (!file)
        return false;
    guint32 seal = seal_of(data, length);
    bool written = fwrite(data, 1, length, file) == length && fwrite(&seal, sizeof seal, 1, file);
    return fclose(file) == 0 && written;
}

bool sealed_write(const char *path, const char *data, size_t length)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    if (write_with_seal(path, data, length))
        return true;
    const char *cause = g_strerror(errno);
    g_autofree char *folder = g_path_get_dirname(path);
    unlink(path);
    if (!atomic_flag_test_and_set(&warned))
        complain("going on without the cache, since %s cannot be written: %s", folder, cause);
    return false;
}
