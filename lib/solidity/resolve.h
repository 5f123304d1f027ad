/* Finds the file that an import means, where any of the frameworks would look for it. */
#pragma once

#include "solidity/project.h"

/* `importer` is a real path, and so is the result. Only a .sol file that the project admits is
 * ever found. The error, which does not name the importer, gives the places tried and a cure. */
char *resolve_import(struct project *project, const char *importer, const char *import,
                     GError **error);
