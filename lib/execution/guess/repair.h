/* Gets a call past the check that stopped it, by the operands of the last comparisons. */
#pragma once

#include "execution/guess/guess.h"

/* A copy of the action that was run last, changed so that one of its comparisons may turn. */
struct action *repair(struct guesser *guesser, const struct action *last);

/* Where to keep some of the calls that failed. Either may be NULL. */
struct attempts {
    struct action **furthest; /* the last that took a new branch */
    struct action **last;
};

/* Runs an action, which it takes, and up to `repairs` variations of it. Gives the first that
 * succeeds, whose effects stay; or NULL. `kept` may be NULL. */
struct action *attempt(struct guesser *guesser, struct action *action, unsigned repairs,
                       const struct attempts *kept);

/* The same from `guesses` fresh starts, the likeliest first. `blank` has no arguments yet. */
struct action *persist(struct guesser *guesser, const struct action *blank, unsigned guesses);
