/* Single moves of a lane, from which its tactics are made: which function, who calls, and how. */
#pragma once

#include "execution/search/lane.h"

static inline const struct world *world_of(const struct lane *lane)
{
    return lane->machine->world;
}

bool aims_at(const struct lane *lane, enum means means);

/* Once in `rarely` times, but every other time where that is the means of the aim. */
bool tries(struct lane *lane, enum means means, unsigned rarely);

/* NULL for a call to a mock. */
const struct entry_point *point_of(const struct lane *lane, const struct action *action);

/* Of two at random, the one that has never succeeded. */
const struct entry_point *any_point(struct lane *lane);

/* Mostly one of these. */
const struct entry_point *neighbour(struct lane *lane, const GPtrArray *points);

/* A variation on the last call that got anywhere new, or a fresh guess. */
struct action *choose_call(struct lane *lane, const struct entry_point *point,
                           const struct account *sender);

/* The call that has the attacker's contract make `inner`, which it takes, when it is next called.
 */
struct action *arming(const struct world *world, struct action *inner, unsigned times);

/* As lane_act. If that gives the attacker's contract control, it may be done over to use that. */
enum progress play(struct lane *lane, struct action *action, const struct entry_point *point);

/* Plays a call by whoever suits it. `attacker` is the person or her contract. */
enum progress make_call(struct lane *lane, const struct entry_point *point,
                        const struct account *attacker);
