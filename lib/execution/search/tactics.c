#include "execution/search/tactics.h"

#include "execution/guess/repair.h"

static const struct world *world_of(const struct lane *lane)
{
    return lane->machine->world;
}

static bool aims_at(const struct lane *lane, enum means means)
{
    return lane->aim && lane->aim->means == means;
}

/* Once in `rarely` times, but every other time where that is the means of the aim. */
static bool tries(struct lane *lane, enum means means, unsigned rarely)
{
    return one_in(&lane->guesser, aims_at(lane, means) ? 2 : rarely);
}

static const struct entry_point *point_of(const struct lane *lane, const struct action *action)
{
    FOR_EACH (const struct entry_point, point, world_of(lane)->entry_points)
        if (point->account == action->to && point->function == action->function)
            return point;
    return NULL;
}

/* Of two at random, the one that has never succeeded. */
static const struct entry_point *any_point(struct lane *lane)
{
    const struct entry_point *one = guess_among(&lane->guesser, world_of(lane)->entry_points);
    const struct entry_point *other = guess_among(&lane->guesser, world_of(lane)->entry_points);

    return lane->corpus->tallies[one->index].has_succeeded ? other : one;
}

static const struct entry_point *neighbour(struct lane *lane, const GPtrArray *points)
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

/* A variation on the last call that got anywhere new, or a fresh guess. */
static struct action *choose_call(struct lane *lane, const struct entry_point *point,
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

static struct action *arming(const struct world *world, struct action *inner, unsigned times)
{
    g_autoptr(GByteArray) data = g_byte_array_sized_new(1);

    action_append_data(inner, data);

    struct action *action = CALL(
        world->mallory, world->attacker, "reenter(address,uint256,bytes,uint256)",
        {inner->to->address}, {inner->value}, {.bytes = {data->data, data->len}}, {word_of(times)});
    action->inner = inner;
    return action;
}

/* The call gave the attacker's contract control, so it is made again with the contract prepared. */
static enum progress seize_control(struct lane *lane, const struct bookmark *before,
                                   const struct entry_point *point)
{
    const struct world *world = world_of(lane);
    struct guesser *guesser = &lane->guesser;
    struct action *call = action_ref(lane->script->pdata[lane->script->len - 1]), *preparation;

    lane_go_back(lane, before);
    if (tries(lane, BY_FAILED_PAYMENT, 8) || aims_at(lane, BY_OBSTRUCTION))
        preparation = CALL(world->mallory, world->attacker, "refusePayments()", {WORD_ZERO});
    else if (call->sender == world->attacker && one_in(guesser, 2))
        preparation = arming(world, action_copy(call), one_in(guesser, 2) ? 1 : 2);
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

/* Takes the action. */
static enum progress play(struct lane *lane, struct action *action, const struct entry_point *point)
{
    struct bookmark before = lane_bookmark(lane);
    enum progress progress = lane_act(lane, action, point);
    bool has_control = progress == CALL_MADE && point && lane->events & EVENT_CALLED_ATTACKER &&
                       !(lane->events & EVENT_REENTERED);

    return has_control && !aims_at(lane, BY_MARKET) && tries(lane, BY_REENTRY, 3)
               ? seize_control(lane, &before, point)
               : progress;
}

static enum progress call(struct lane *lane, const struct entry_point *point,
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

static void pump(struct lane *lane)
{
    const struct world *world = world_of(lane);
    const struct account *pool = guess_among(&lane->guesser, world->pools);
    g_autoptr(Action) side =
        CALL(NULL, pool, one_in(&lane->guesser, 2) ? "token0()" : "token1()", {WORD_ZERO});
    const struct account *sold = world_account_at(world, machine_ask(lane->machine, side));
    Word amount = word_units(POOL_RESERVES * (one_in(&lane->guesser, 2) ? 1 : 4),
                             world->assets[sold->asset].decimals);

    lane_act(lane, CALL(world->attacker, pool, "pump(address,uint256)", {sold->address}, {amount}),
             NULL);
}

static struct action *resent_by(const struct action *action, const struct account *sender)
{
    struct action *copy = action_copy(action);

    copy->sender = sender;
    return copy;
}

/* Some calls that the focus depends on, the focus, and some that depend on it. */
static enum progress burst(struct lane *lane, const struct entry_point *focus)
{
    struct guesser *guesser = &lane->guesser;
    const struct world *world = world_of(lane);
    const struct account *attacker = one_in(guesser, 5) ? world->mallory : world->attacker;

    for (unsigned i = guess_below(guesser, 3); i > 0; i--)
        if (call(lane, neighbour(lane, focus->feeders), attacker) == HARM_FOUND)
            return HARM_FOUND;
    if (world->pools->len && !lane->course.pumped && tries(lane, BY_MARKET, 16))
        pump(lane);

    enum progress progress = call(lane, focus, attacker);
    for (unsigned i = progress == CALL_MADE ? guess_below(guesser, 4) : 0;
         i > 0 && progress != HARM_FOUND; i--) {
        const struct action *last = lane->script->pdata[lane->script->len - 1];

        /* To repeat a call, or another's, is how a signature is replayed. */
        if (one_in(guesser, 6) && point_of(lane, last))
            progress = play(
                lane, one_in(guesser, 2) ? action_by(last, attacker) : resent_by(last, attacker),
                point_of(lane, last));
        else
            progress = call(lane, neighbour(lane, focus->followers), attacker);
    }
    if (progress != HARM_FOUND && lane->course.pumped)
        progress = lane_act(
            lane, CALL(world->attacker, lane->course.pumped, "unwind()", {WORD_ZERO}), NULL);
    return progress;
}

static struct action *with_amounts(struct action *action, Word amount)
{
    struct abi_value leaves[LEAF_LIMIT];

    for (unsigned i = abi_leaves(action_arguments(action), leaves, LEAF_LIMIT); i-- > 0;)
        if (is_amount(leaves[i]))
            word_write(abi_fit(leaves[i].type, amount), (uint8_t *)leaves[i].at);
    action->value = word_is_zero(action->value) ? WORD_ZERO : amount;
    return action;
}

static Word receipts_of(struct lane *lane, const struct deposit *deposit)
{
    return deposit->receipt
               ? machine_holding(lane->machine, world_of(lane)->attacker, deposit->receipt)
               : WORD_ZERO;
}

/* By the user's exit, as it is or for all the receipts that the attacker has got. */
static enum progress leave(struct lane *lane, const struct deposit *deposit, Word had)
{
    Word receipts = word_subtract(receipts_of(lane, deposit), had);
    bool takes_all = !word_is_zero(receipts) && !one_in(&lane->guesser, 3);
    enum progress progress = CALL_FAILED;

    for (unsigned round = 1 + guess_below(&lane->guesser, 2); deposit->exit && round > 0; round--)
        FOR_EACH (const struct action, step, deposit->exit) {
            struct action *own = action_by(step, world_of(lane)->attacker);

            progress =
                play(lane, takes_all ? with_amounts(own, receipts) : own, point_of(lane, step));
            if (progress == HARM_FOUND)
                return progress;
        }
    return progress;
}

/* The attacker goes in and out as a user does. */
static enum progress mimic(struct lane *lane, const struct deposit *deposit)
{
    const struct account *attacker = world_of(lane)->attacker;
    const struct entry_point *way_in = point_of(lane, deposit->action);
    Word had = receipts_of(lane, deposit);
    enum progress progress = play(lane, action_by(deposit->action, attacker), way_in);

    if (progress == CALL_MADE && one_in(&lane->guesser, 3))
        progress = call(lane, neighbour(lane, way_in->followers), attacker) == HARM_FOUND
                       ? HARM_FOUND
                       : CALL_MADE;
    return progress == CALL_MADE ? leave(lane, deposit, had) : progress;
}

/* She goes in just before a user, and out just after. Either she buys first, and so moves the
 * price; or she brings dust, and gives the contract enough to round the user's share down. */
static enum progress front_run(struct lane *lane, const struct deposit *deposit)
{
    const struct account *attacker = world_of(lane)->attacker;
    const struct entry_point *way_in = point_of(lane, deposit->action);
    struct action *entry = action_by(deposit->action, attacker);
    bool donates = one_in(&lane->guesser, 2);

    if (donates)
        lane_restore(lane, lane->corpus->states->pdata[0]);

    Word had = receipts_of(lane, deposit);
    enum progress progress = play(lane, donates ? with_amounts(entry, word_of(1)) : entry, way_in);
    if (progress == CALL_MADE && donates && deposit->asset->token) {
        Word gift = word_units((uint64_t)deposit->amount / (1 + guess_below(&lane->guesser, 2)) + 1,
                               deposit->asset->decimals);
        struct action *donation = CALL(attacker, deposit->asset->token, "transfer(address,uint256)",
                                       {deposit->action->to->address}, {gift});

        progress = donation ? lane_act(lane, donation, NULL) : CALL_FAILED;
    }
    if (progress == CALL_MADE)
        progress = lane_act(lane, action_ref(deposit->action), way_in);
    return progress == CALL_MADE ? leave(lane, deposit, had) : progress;
}

/* The admin is led to call the attacker's contract, which then calls as tx.origin. */
static enum progress lure(struct lane *lane, const struct entry_point *focus)
{
    const struct world *world = world_of(lane);

    lane_act(lane, arming(world, choose_call(lane, focus, world->attacker), 1), NULL);
    return lane_act(lane, CALL(world->admin, world->attacker, "", {WORD_ZERO}), NULL);
}

/* The last has every deposit, so it is the likeliest to have something at stake. */
static const struct waypoint *any_opening(struct lane *lane)
{
    guint count = lane->corpus->openings.scripts->len;

    return lane->corpus->states
        ->pdata[one_in(&lane->guesser, 3) ? count - 1 : guess_below(&lane->guesser, count)];
}

static void follow_proposal(struct lane *lane)
{
    lane_restore(lane, any_opening(lane));
    FOR_EACH (const struct action, action, lane->aim->proposal) {
        struct action *step = action->inner ? arming(world_of(lane), action_copy(action->inner), 1)
                                            : action_copy(action);

        if (lane_act(lane, step, point_of(lane, action)) == HARM_FOUND)
            return;
    }
    lane_check_exits(lane);
}

static const struct waypoint *choose_state(struct lane *lane)
{
    const GPtrArray *known = lane->corpus->states;

    if (one_in(&lane->guesser, lane->aim ? 2 : 3))
        return any_opening(lane);
    return lane->states->len && one_in(&lane->guesser, 4)
               ? guess_among(&lane->guesser, lane->states)
               : guess_among(&lane->guesser, known);
}

void lane_work(struct lane *lane)
{
    struct guesser *guesser = &lane->guesser;
    guint64 end = lane->machine->spent + lane->budget;

    for (int i = 0; lane->aim && lane->aim->proposal && i < 8; i++)
        follow_proposal(lane);
    while (lane->machine->spent < end) {
        const struct entry_point *focus =
            lane->aim ? guess_among(guesser, lane->aim->points) : any_point(lane);
        const struct deposit *deposit =
            one_in(guesser, 10) ? guess_among(guesser, lane->court.deposits) : NULL;

        lane_restore(lane, choose_state(lane));

        enum progress progress = deposit && tries(lane, BY_MARKET, 3) ? front_run(lane, deposit)
                                 : deposit                            ? mimic(lane, deposit)
                                 : aims_at(lane, BY_LURE)             ? lure(lane, focus)
                                                                      : burst(lane, focus);
        if (progress != HARM_FOUND && tries(lane, BY_OBSTRUCTION, 4))
            lane_check_exits(lane);
    }
}
