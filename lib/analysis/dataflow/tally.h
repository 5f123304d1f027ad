/* Running sums in storage. */
#pragma once

#include "analysis/ir/ir.h"

/* A write of the form x = x + amount, or x = x - amount. */
struct tally {
    const struct value *before, *amount;
    bool adds;
};

/* Whether the step is such a write. If so, it fills in the tally. */
bool write_tallies(const struct step *write, struct tally *tally);
