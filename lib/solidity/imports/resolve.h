/* Finds the file that an import means, where any of the frameworks would look for it. */
#pragma once

#include "solidity/project.h"

bool is_relative_import(const char *import);

/* Where a relative import leads. solc remaps it too, once it has made it a path from the root. */
char *relative_place(struct folder *builder, const char *importer, const char *import);

/* The project whose settings build an audited file, and all that it imports. In a monorepo there
 * are several; for a library, it is the one that installed it. */
struct folder *builder_of(struct project *project, const char *file);

/* Why an import was not found. The caller frees both. */
struct miss {
    char *sentence; /* without the importer; the cause and the cure have lines of their own */
    char *cause;    /* the same for all the imports that one installation would cure, or NULL */
};

/* `importer` is a real path, and so is the result. Only a .sol file that the project admits is
 * ever found. */
char *resolve_import(struct project *project, struct folder *builder, const char *importer,
                     const char *import, struct miss *miss);
