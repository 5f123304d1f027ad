/* The remappings that nobody writes down: those that Foundry infers from the libraries in lib/,
 * and the links that a package manager would make between the packages of a workspace.
 * Each list is of struct remapping, best first, and belongs to the folder. */
#pragma once

#include "solidity/project.h"

/* To the libraries that the folder has installed itself, and to those that they have. */
const GPtrArray *own_libraries(struct project *project, struct folder *folder);
const GPtrArray *nested_libraries(struct project *project, struct folder *folder);

/* To the folder's package, and to those of its workspace, by name. */
const GPtrArray *workspace_packages(struct project *project, struct folder *folder);

/* The paths where the folder keeps libraries: those it names, or else the usual ones. */
GPtrArray *library_folders(const struct folder *folder);
