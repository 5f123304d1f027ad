/* Tells from the state of a project why an import is missing, and what to do about it. */
#pragma once

#include "solidity/project.h"

/* The caller frees each result. */

/* The start of an import that names its package: "@scope/name" or "name". */
char *package_in(const char *import);

/* Such as "run `git submodule update --init --recursive` in vault"; NULL if no command would help.
 * `home` is the folder of the importing file. */
char *cure_by_installing(const struct project *project, const struct folder *home,
                         const char *import);

/* What remains to be done otherwise. */
char *cure_by_hand(const struct project *project, const char *import);
