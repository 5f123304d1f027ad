/* The states that a search starts from: the world as it was set up, and after honest deposits. */
#pragma once

#include "execution/harm/judge.h"

struct openings {
    GPtrArray *scripts;  /* each a script; the first is empty, and the last has every deposit */
    GPtrArray *deposits; /* of struct deposit */
    GPtrArray *totals;   /* of struct total: those that add up when users come and go */
    GPtrArray *harms;    /* that honest use alone shows */
};

/* The machine is left as it was. */
struct openings openings_find(struct guesser *guesser);
void openings_clear(struct openings *openings);
