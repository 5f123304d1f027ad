/* The remappings that forge hands to solc: the project's own, those of its libraries, and the
 * inferred ones. The lists are of struct remapping, and belong to the folder. */
#pragma once

#include "solidity/project.h"

/* Those of the project's own that forge keeps. */
const GPtrArray *forge_declared_remappings(struct folder *folder);

/* All that could apply to `import`. Asking by import spares a search of all of node_modules. */
const GPtrArray *forge_remappings(struct project *project, struct folder *folder,
                                  const char *import);

/* What is kept for a folder between those calls. */
void forge_free(struct forge *forge);
