/* Where a finding really is: models quote code well, but miscount lines and invent things. */
#pragma once

#include "solidity/target.h"

/* What the model said. Absent texts are "", and an absent line is 0. */
struct stated_location {
    const char *file;
    const char *function;
    const char *quote;
    int line;
};

struct place {
    const struct source *source; /* NULL only for a target with no audited source */
    int line, end_line;          /* always lines of the source */
    bool exists;                 /* false if the code is invented, and the place a mere guess */
    int column;                  /* 0 if only the line is known */
    const struct span *contract, *function; /* each NULL outside any */
};

struct place ground(const struct target *target, const struct stated_location *said);
