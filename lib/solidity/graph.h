/* Reads the audited files and all that they import, and readies them for a compiler: each gets a
 * plain name, and each import is redirected to such a name. No tool then needs a remapping, and
 * none can resolve an import differently from another. */
#pragma once

#include "solidity/project.h"

#define IMPORT_DEPTH_LIMIT 1000
#define TARGET_SIZE_LIMIT ((size_t)256 << 20)

/* `files` are paths as the user would type them. The result is of struct source, by name.
 * A fault in one file becomes its `problem`; only passing a limit fails the whole. */
GPtrArray *graph_load(struct project *project, const GPtrArray *files, GError **error);
