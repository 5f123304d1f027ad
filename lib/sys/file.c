#include "sys/file.h"

#include "sys/error.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static bool too_large(size_t limit, GError **error)
{
    return fail(error, "is larger than the limit of %g MiB", (double)limit / (double)MEGABYTE);
}

GString *file_slurp(int fd, size_t limit, GError **error)
{
    g_autoptr(GString) contents = g_string_new(NULL);
    char block[1 << 16];
    ssize_t count;
    while ((count = TEMP_FAILURE_RETRY(read(fd, block, sizeof block))) > 0) {
        if (contents->len + (size_t)count > limit) {
            too_large(limit, error);
            return NULL;
        }
        g_string_append_len(contents, block, count);
    }
    if (count < 0) {
        fail(error, "cannot be read: %s", g_strerror(errno));
        return NULL;
    }
    return g_steal_pointer(&contents);
}

GString *file_read(const char *path, size_t limit, GError **error)
{
    GString *contents = NULL;
    struct stat about;
    /* Without O_NONBLOCK, opening a named pipe would wait for ever. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0 || fstat(fd, &about) < 0)
        fail(error, "cannot be read: %s", g_strerror(errno));
    else if (!S_ISREG(about.st_mode))
        fail(error, "is not a regular file");
    else if ((size_t)about.st_size > limit)
        too_large(limit, error);
    else
        contents = file_slurp(fd, limit, error);

    if (fd >= 0)
        close(fd);
    if (!contents)
        g_prefix_error(error, "%s ", path);
    return contents;
}
