/* The code of a verified contract is its own file, and those of all that it inherits from. */
#pragma once

#include <glib.h>

/* Those of `sources` that declare `contract` or one of its bases, at any depth. Contracts are known
 * by name alone, so a namesake of a base is among them. */
GPtrArray *lineage_of(const char *contract, const GPtrArray *sources);
