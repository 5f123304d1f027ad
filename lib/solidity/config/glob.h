/* The globs of a project's settings. A star matches slashes too, and {a,b} either word. */
#pragma once

#include <stdbool.h>

/* A glob of absolute paths, for one that is seen from `folder`. The caller frees it. */
char *glob_from(const char *folder, const char *glob);

bool glob_covers(const char *glob, const char *path);
