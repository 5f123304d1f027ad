/* Makes up arguments: from their names, the source's constants and what earlier calls logged. */
#pragma once

#include "execution/machine/machine.h"

struct guesser {
    struct machine *machine;
    GRand *random;
    const Word *known; /* words of the actions so far */
    unsigned known_count;
    bool picks_victim; /* so the caller may be an audited contract whose code makes that call */
    bool sets_up;      /* numbers are settings, and an address is the admin's unless it is cast */
};

enum daring {
    LIKELIEST, /* what the names suggest */
    PLAUSIBLE, /* what an honest caller might pass */
    WILD,
};

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, YEAR = 365 * DAY };

/* What a user puts in, in whole units. */
enum { STAKE = 100 };

static inline unsigned guess_below(const struct guesser *guesser, unsigned limit)
{
    return (unsigned)((guint64)g_rand_int(guesser->random) * limit >> 32);
}

static inline bool one_in(const struct guesser *guesser, unsigned chances)
{
    return guess_below(guesser, chances) == 0;
}

static inline void *guess_among(const struct guesser *guesser, const GPtrArray *items)
{
    return items->len ? items->pdata[guess_below(guesser, items->len)] : NULL;
}

/* A quantity of tokens, and not an index or a flag. */
bool is_amount(struct abi_value leaf);

/* Gives an action that has none its arguments and its value. Returns it. */
struct action *guess_arguments(struct guesser *guesser, struct action *action, enum daring daring);

struct action *guess_call(struct guesser *guesser, const struct account *sender,
                          const struct entry_point *point, enum daring daring);

/* Changes one argument, or the value. */
void guess_again(struct guesser *guesser, struct action *action);
