#include "execution/search/tactics.h"

#include "execution/search/move.h"

static void pump(struct lane *lane)
{
    const struct world *world = world_of(lane);
    const struct account *pool = guess_among(&lane->guesser, world->pools);
    g_autoptr(Action) side =
        CALL(NULL, pool, one_in(&lane->guesser, 2) ? "token0()" : "token1()", {WORD_ZERO});
    const struct account *sold = world_account_at(world, machine_ask(lane->machine, side));
    Word amount = word_units((uint64_t)POOL_RESERVES * (one_in(&lane->guesser, 2) ? 1 : 4),
                             world->assets[sold->asset].decimals);

    lane_act(lane, CALL(world->attacker, pool, "pump(address,uint256)", {sold->address}, {amount}),
             NULL);
}

static enum progress unwind(struct lane *lane)
{
    return lane_act(
        lane, CALL(world_of(lane)->attacker, lane->course.pumped, "unwind()", {WORD_ZERO}), NULL);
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
        if (make_call(lane, neighbour(lane, focus->feeders), attacker) == HARM_FOUND)
            return HARM_FOUND;
    if (world->pools->len && !lane->course.pumped && tries(lane, BY_MARKET, 16))
        pump(lane);

    enum progress progress = make_call(lane, focus, attacker);

    /* What has paid once may pay again. */
    if (lane->aim && progress != CALL_FAILED && lane->events & EVENT_PAID && one_in(guesser, 4))
        progress = play(lane, guess_call(guesser, attacker, focus, LIKELIEST), focus);

    /* A re-entry may have moved her claim to her other account. */
    if (progress == CALL_MADE && lane->events & EVENT_REENTERED && one_in(guesser, 2))
        progress = play(lane, guess_call(guesser, world->mallory, focus, LIKELIEST), focus);
    for (unsigned i = progress == CALL_MADE ? guess_below(guesser, 4) : 0;
         i > 0 && progress != HARM_FOUND; i--) {
        const struct action *last = lane->script->pdata[lane->script->len - 1];

        if (one_in(guesser, 6) && point_of(lane, last))
            progress = play(
                lane, one_in(guesser, 2) ? action_by(last, attacker) : resent_by(last, attacker),
                point_of(lane, last));
        else
            progress = make_call(lane, neighbour(lane, focus->followers), attacker);
    }
    return progress != HARM_FOUND && lane->course.pumped ? unwind(lane) : progress;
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
        progress = make_call(lane, neighbour(lane, way_in->followers), attacker) == HARM_FOUND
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

/* For as much as it will give: a repair lowers an amount that is too large. */
static enum progress call_greedily(struct lane *lane, const struct entry_point *point)
{
    static const uint64_t counts[] = {10, STAKE, (uint64_t)2 * STAKE, USER_FUNDS};
    struct action *action = guess_call(&lane->guesser, world_of(lane)->attacker, point, LIKELIEST);
    Word amount = word_units(counts[guess_below(&lane->guesser, G_N_ELEMENTS(counts))], 18);

    return lane_act(lane, with_amounts(action, amount), point);
}

/* She moves a pool's price, uses it, cashes in, and moves it back. */
static enum progress manipulate(struct lane *lane, const struct entry_point *focus)
{
    struct guesser *guesser = &lane->guesser;

    for (unsigned i = guess_below(guesser, 3); i > 0; i--)
        if (call_greedily(lane, neighbour(lane, focus->feeders)) == HARM_FOUND)
            return HARM_FOUND;
    pump(lane);
    if (call_greedily(lane, focus) != CALL_MADE || !lane->course.pumped)
        return CALL_FAILED;
    for (unsigned i = guess_below(guesser, 3); i > 0; i--)
        call_greedily(lane, neighbour(lane, focus->followers));
    return unwind(lane);
}

/* Fees or rewards have come in, and somebody trades them between the attacker's two trades. */
static enum progress sandwich(struct lane *lane, const struct entry_point *focus)
{
    const struct world *world = world_of(lane);
    struct guesser *guesser = &lane->guesser;

    for (const struct asset *asset = world->assets + 1; asset < world->assets + world->asset_count;
         asset++)
        if (asset->is_priced && asset->token->artifact->mock != MOCK_VAULT && one_in(guesser, 2))
            lane_act(lane,
                     CALL(world->alice, asset->token, "transfer(address,uint256)",
                          {focus->account->address}, {word_units(STAKE, asset->decimals)}),
                     NULL);
    pump(lane);
    guesser->picks_victim = true;

    const struct account *victim = focus->function->is_restricted ? world->admin : world->bob;
    enum progress progress = lane_act(lane, choose_call(lane, focus, victim), focus);
    guesser->picks_victim = false;
    return progress == CALL_MADE && lane->course.pumped ? unwind(lane) : progress;
}

/* An honest call is sent again as it is, by the attacker or by its sender. */
static enum progress replay(struct lane *lane, const struct entry_point *focus)
{
    const struct world *world = world_of(lane);
    enum progress progress = lane_act(lane, choose_call(lane, focus, world->alice), focus);
    const struct account *sender = one_in(&lane->guesser, 3) ? world->alice : world->mallory;

    if (progress != CALL_MADE)
        return progress;
    return lane_act(lane, resent_by(lane->script->pdata[lane->script->len - 1], sender), focus);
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

static enum progress try_tactic(struct lane *lane, const struct entry_point *focus)
{
    const struct deposit *deposit =
        one_in(&lane->guesser, 10) ? guess_among(&lane->guesser, lane->court.deposits) : NULL;

    if (deposit)
        return tries(lane, BY_MARKET, 3) ? front_run(lane, deposit) : mimic(lane, deposit);
    if (aims_at(lane, BY_REPLAY) && one_in(&lane->guesser, 2))
        return replay(lane, focus);
    if (aims_at(lane, BY_LURE))
        return lure(lane, focus);
    if (world_of(lane)->pools->len && aims_at(lane, BY_MARKET) && one_in(&lane->guesser, 4))
        return sandwich(lane, focus);
    if (world_of(lane)->pools->len && lane->corpus->tallies[focus->index].has_asked_market &&
        tries(lane, BY_MARKET, 3))
        return manipulate(lane, focus);
    return burst(lane, focus);
}

void lane_work(struct lane *lane)
{
    for (int i = 0; lane->aim && lane->aim->proposal && i < 8; i++)
        follow_proposal(lane);
    while (lane->machine->spent < lane->deadline) {
        const struct entry_point *focus =
            lane->aim ? guess_among(&lane->guesser, lane->aim->points) : any_point(lane);

        lane_restore(lane, choose_state(lane));
        if (try_tactic(lane, focus) != HARM_FOUND && tries(lane, BY_OBSTRUCTION, 4))
            lane_check_exits(lane);
    }
}
