/* The shell patterns of --include and --exclude. */
#pragma once

#include "solidity/project.h"

/* Each list is NULL-terminated, or NULL. */
struct patterns {
    char **include, **exclude;
};

/* Whether a pattern matches an absolute path or a folder that it lies in, seen from the project's
 * root, from the named folder or from the working directory. */
bool patterns_match(char **patterns, const struct project *project, const char *path);
