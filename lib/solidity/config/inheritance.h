/* Gathers the preferences of the projects that a target's sources belong to. */
#pragma once

#include "solidity/project.h"

/* Of struct preference, by source names. A package of a monorepo comes before the folders around
 * it, from which it inherits what it does not set. */
GPtrArray *preferences_of_sources(struct project *project, const GPtrArray *sources);
