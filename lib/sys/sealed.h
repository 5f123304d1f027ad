/* Files in the cache: the data, then its CRC-32. One that is damaged or half written reads as
 * absent, so a write needs no temporary file. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Also marks the file as just used. */
GString *sealed_read(const char *path);

/* The first failure in a process costs a warning. */
bool sealed_write(const char *path, const char *data, size_t length);

/* Opens or makes a file, and its folder, for this user alone: the cache holds audited source. */
int open_private(const char *path, int flags);
