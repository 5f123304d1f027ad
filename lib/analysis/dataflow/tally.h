/* Running sums in storage. */
#pragma once

#include "analysis/ir/ir.h"

/* A write of the form x = x + amount, or x = x - amount. */
struct tally {
    const struct value *before, *amount;
    bool adds;
};

bool write_tallies(const struct step *write, struct tally *tally);
