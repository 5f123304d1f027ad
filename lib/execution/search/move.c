#include "execution/search/move.h"

#include "execution/guess/repair.h"

bool aims_at(const struct lane *lane, enum means means)
{
    return lane->aim && lane->aim->means == means;
}

bool tries(struct lane *lane, enum means means, unsigned rarely)
{
    return one_in(&lane->guesser, aims_at(lane, means) ? 2 : rarely);
}

const struct entry_point *point_of(const struct lane *lane, const struct action *action)
{
    FOR_EACH (const struct entry_point, point, world_of(lane)->entry_points)
        if (point->account == action->to && point->function == action->function)
            return point;
    return NULL;
}

const struct entry_point *any_point(struct lane *lane)
{
    const struct entry_point *one = guess_among(&lane->guesser, world_of(lane)->entry_points);
    const struct entry_point *other = guess_among(&lane->guesser, world_of(lane)->entry_points);

    return lane->corpus->tallies[one->index].has_succeeded ? other : one;
}

const struct entry_point *neighbour(struct lane *lane, const GPtrArray *points)
{
    return points->len && !one_in(&lane->guesser, 5) ? guess_among(&lane->guesser, points)
                                                     : any_point(lane);
}

static const struct account *choose_sender(struct lane *lane, const struct entry_point *point,
                                           const struct account *attacker)
{
    const struct world *world = world_of(lane);

    if (g_hash_table_contains(world->failures, point->account->artifact))
        return world->admin;
    if (point->function->is_restricted)
        return guess_below(&lane->guesser, 8) < (aims_at(lane, BY_ACCESS) ? 1U
                                                 : lane->aim              ? 4U
                                                                          : 7U)
                   ? world->admin
                   : attacker;
    if (!one_in(&lane->guesser, lane->aim ? 6 : 3))
        return attacker;
    return one_in(&lane->guesser, 4)   ? world->admin
           : one_in(&lane->guesser, 3) ? world->bob
                                       : world->alice;
}

struct action *choose_call(struct lane *lane, const struct entry_point *point,
                           const struct account *sender)
{
    static const uint64_t waits[] = {SECONDS_PER_BLOCK,  MINUTE,    HOUR, DAY, (uint64_t)8 * DAY,
                                     (uint64_t)31 * DAY, YEAR + DAY};
    struct guesser *guesser = &lane->guesser;
    const struct action *example = lane->tallies[point->index].example;
    bool is_attacker = sender->side == SIDE_ATTACKER;
    struct action *action;

    example = example ? example : lane->corpus->tallies[point->index].example;
    if (example && (is_attacker || !action_is_by(example, SIDE_ATTACKER)) && one_in(guesser, 3)) {
        action = action_by(example, sender->side == SIDE_ADMIN && action_is_by(example, SIDE_ADMIN)
                                        ? example->sender
                                        : sender);
        if (one_in(guesser, 2))
            guess_again(guesser, action);
    } else {
        action = guess_call(guesser, sender, point,
                            one_in(guesser, 4) ? LIKELIEST
                            : is_attacker      ? WILD
                                               : PLAUSIBLE);
    }
    action->wait =
        tries(lane, BY_FORESIGHT, 12) ? waits[guess_below(guesser, G_N_ELEMENTS(waits))] : 0;
    return action;
}

struct action *arming(const struct world *world, struct action *inner, unsigned times)
{
    g_autoptr(GByteArray) data = g_byte_array_sized_new(1);

    inner->wait = 0;
    action_append_data(inner, data);

    struct action *action = CALL(
        world->mallory, world->attacker, "reenter(address,uint256,bytes,uint256)",
        {inner->to->address}, {inner->value}, {.bytes = {data->data, data->len}}, {word_of(times)});
    action->inner = inner;
    return action;
}

/* The call gave the attacker's contract control, so it is made again with the contract prepared. */
static enum progress seize_control(struct lane *lane, const struct bookmark *before,
                                   const struct action *opener, const struct entry_point *point)
{
    const struct world *world = world_of(lane);
    struct guesser *guesser = &lane->guesser;
    struct action *call = action_ref(opener), *preparation;

    lane_go_back(lane, before);
    if (tries(lane, BY_FAILED_PAYMENT, 8) || aims_at(lane, BY_OBSTRUCTION))
        preparation = CALL(world->mallory, world->attacker, "refusePayments()", {WORD_ZERO});
    else if (call->sender == world->attacker && one_in(guesser, 2))
        preparation = arming(world, action_copy(call), one_in(guesser, 2) ? 1 : MOST_REENTRIES);
    else
        preparation = arming(
            world,
            choose_call(lane,
                        neighbour(lane, one_in(guesser, 2) ? point->feeders : point->followers),
                        world->attacker),
            1);
    lane_act(lane, preparation, NULL);
    return lane_act(lane, call, point);
}

enum progress play(struct lane *lane, struct action *action, const struct entry_point *point)
{
    struct bookmark before = lane_bookmark(lane);
    g_autoptr(Action) asked = action_ref(action);
    enum progress progress = lane_act(lane, action, point);
    bool has_control =
        progress == CALL_MADE
            ? (lane->events & (EVENT_CALLED_ATTACKER | EVENT_REENTERED)) == EVENT_CALLED_ATTACKER
            : progress == CALL_FAILED && asked->sender == world_of(lane)->attacker &&
                  lane->machine->trace.has_left_project;

    if (!point || !has_control || aims_at(lane, BY_MARKET) || !tries(lane, BY_REENTRY, 3))
        return progress;

    /* A loan fails, or is repaired to nothing, until her contract is ready to pay it back. */
    bool is_as_asked = progress == CALL_FAILED || one_in(&lane->guesser, 3);
    return seize_control(lane, &before,
                         is_as_asked ? asked : lane->script->pdata[lane->script->len - 1], point);
}

enum progress make_call(struct lane *lane, const struct entry_point *point,
                        const struct account *attacker)
{
    struct bookmark before = lane_bookmark(lane);
    enum progress progress =
        play(lane, choose_call(lane, point, choose_sender(lane, point, attacker)), point);

    if (progress != CALL_MADE || !point->function->inputs->members->len ||
        !tries(lane, BY_FORESIGHT, 8))
        return progress;

    /* An `if` that does not revert has another side too. */
    struct action *turned = repair(&lane->guesser, lane->script->pdata[lane->script->len - 1]);
    lane_go_back(lane, &before);
    return play(lane, turned, point);
}
