/* How honest users put funds in, and how they get them out again. */
#pragma once

#include "execution/guess/guess.h"

/* Less than this many whole units is rounding. */
#define DUST 1e-4

struct deposit {
    struct action *action;
    const struct asset *asset;
    double amount;               /* in whole units */
    GPtrArray *exit;             /* a script that gets at least half of it back; or NULL */
    const struct asset *refund;  /* in which that pays */
    const struct asset *receipt; /* what it gives in return, such as shares; or NULL */
};

/* Alice's deposit by this function, which stays made; or NULL. */
struct deposit *find_deposit(struct guesser *guesser, const struct entry_point *point);

/* The same by Bob. */
struct deposit *repeat_deposit(struct guesser *guesser, const struct deposit *first);

/* Sets the exit, from the present state and without changing it. It tries `like` first, if given.
 */
void find_exit(struct guesser *guesser, struct deposit *deposit, const struct deposit *like);

/* Takes the deposit's exit, and gives what came back. */
double take_exit(struct machine *machine, const struct deposit *deposit);

/* The same, but where that exit fails it looks for another. A search that runs out of budget
 * is taken to have found one. */
double recover(struct guesser *guesser, const struct deposit *deposit);

/* In the units of the asset that its exit pays in. */
Word tenth_of(const struct deposit *deposit);

void deposit_free(struct deposit *deposit);
