/* The functions and modifiers that a contract uses by their bare names: its own, its bases' and the
 * free ones, in its file or in any that it imports. No compiler is asked. */
#pragma once

#include "solidity/source.h"

struct definition {
    const struct source *source;
    const struct span *span;
};

/* From a name to a list of struct definition. `contract` is NULL for code at file level. */
GHashTable *definitions_in_reach(const struct source *source, const struct span *contract);
