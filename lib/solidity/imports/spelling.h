/* Imports that only work where they were written: on Windows, on macOS, or in Remix. */
#pragma once

#include <glib.h>

/* The import with slashes for backslashes, and without its package's version. */
char *import_respelled(const char *import);

/* Remembers the folders that were listed, so that many searches cost little more than one. */
GHashTable *listings_new(void);

/* An existing absolute path that differs at most in case, or NULL. */
char *path_ignoring_case(GHashTable *listings, const char *path);
