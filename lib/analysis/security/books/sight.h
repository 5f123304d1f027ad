/* To say that nothing writes a slot, one must see all the code that could. */
#pragma once

#include "analysis/ir/ir.h"

enum sight {
    SIGHT_PARTIAL, /* code that shares this storage, or that was not followed, may write it */
    SIGHT_HEIRS,   /* only an heir of this abstract contract may */
    SIGHT_FULL,
};

enum sight sight_of_writers(const struct contract *contract, const struct slot *slot);
