/* Bounded reading. To write a file atomically, call g_file_set_contents. */
#pragma once

#include <glib.h>

#define MEGABYTE ((size_t)1 << 20)

/* The contents of a regular file of at most `limit` bytes. The error names the path. */
GString *file_read(const char *path, size_t limit, GError **error);

/* All that remains to be read from `fd`. */
GString *file_slurp(int fd, size_t limit, GError **error);
