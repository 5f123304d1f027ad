/* Whether a contract gives back what it holds for honest users, with no attacker about. Each check
 * starts from `start`, adds what it finds to `harms`, and leaves the machine anywhere. */
#pragma once

#include "execution/harm/deposit.h"
#include "execution/harm/harm.h"

/* Either user could leave first, but the contract cannot pay both. */
void check_solvency(struct machine *machine, struct moment start, const struct deposit *first,
                    const struct deposit *second, GPtrArray *harms);

/* A user's second deposit overwrites her first, or is not booked. */
void check_top_up(struct guesser *guesser, struct moment start, const struct deposit *deposit,
                  GPtrArray *harms);
