/* The oracles of harm. Each replays a script from the world's first state, and looks for one kind.
 *
 * They err toward silence. What the admin did is no harm, nor is what a mock's answer allowed. */
#pragma once

#include "execution/harm/deposit.h"
#include "execution/harm/harm.h"

struct court {
    struct guesser *guesser;
    struct moment start; /* of the guesser's machine, right after the set-up */
    const GPtrArray *deposits, *totals;
};

/* The harm, with as few of the script's actions as still show it; or NULL. The machine is left at
 * the start. */
struct harm *convict(const struct court *court, enum harm_kind kind, const GPtrArray *script);

/* For the oracles, which are called once the prelude and the attack have run. Each says whether
 * there is harm, and if so gives it a text, a site and an expectation. */

typedef bool oracle(const struct court *court, struct harm *harm);

/* Brings the machine to the end of the prelude, and then through the attack as if the attacker had
 * only let the time pass. */
void replay_prelude(const struct court *court, const struct harm *harm);
void replay_without_attacker(const struct court *court, const struct harm *harm);
void replay_all(const struct court *court, const struct harm *harm);

const struct visit *last_visit(const struct harm *harm);

/* The last visit, if the attacker made it and these things happened in it. */
const struct visit *attacker_ends_with(const struct harm *harm, unsigned events);
