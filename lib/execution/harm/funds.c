#include "execution/harm/funds.h"

#include "execution/code/meaning.h"

#include <math.h>

struct holdings {
    double attacker[ASSET_LIMIT], victims[ASSET_LIMIT];
    double mallory[ASSET_LIMIT]; /* her own part of the attacker's */
};

static struct holdings count_holdings(struct machine *machine)
{
    const struct world *world = machine->world;
    struct holdings holdings = {0};

    FOR_EACH (const struct account, account, world->accounts)
        for (unsigned i = 0; account->side != SIDE_OUTSIDE && i < world->asset_count; i++)
            (account->side == SIDE_ATTACKER ? holdings.attacker : holdings.victims)[i] +=
                machine_worth(machine, account, &world->assets[i]);
    for (unsigned i = 0; i < world->asset_count; i++)
        holdings.mallory[i] = machine_worth(machine, world->mallory, &world->assets[i]);
    return holdings;
}

static bool is_ether(const struct asset *asset)
{
    return !asset->token || asset->token->artifact->mock == MOCK_WETH;
}

static double sum_of(const struct world *world, const double *units, bool priced)
{
    double sum = 0;

    for (unsigned i = 0; i < world->asset_count; i++)
        sum += world->assets[i].is_priced == priced ? units[i] : 0;
    return sum;
}

/* To give one asset for another is a trade, and the rate is only our guess. A pool's is real. */
bool takings_look_like_gain(const struct world *world, const double *takings, bool has_traded)
{
    double ether = 0;

    for (unsigned i = 0; i < world->asset_count; i++) {
        const struct asset *asset = &world->assets[i];

        if (is_ether(asset))
            ether += takings[i];
        else if (takings[i] < -1e-12 && !(has_traded && asset->is_priced))
            return false;
    }

    double priced = sum_of(world, takings, true);
    return (has_traded || ether > -1e-9) &&
           (priced > DUST || (priced > -1e-9 && sum_of(world, takings, false) > DUST));
}

static void subtract(double *from, const double *amounts)
{
    for (unsigned i = 0; i < ASSET_LIMIT; i++)
        from[i] -= amounts[i];
}

static bool pays_without_trades(const struct court *court, const struct harm *harm,
                                const struct holdings *before)
{
    struct machine *machine = court->guesser->machine;

    replay_prelude(court, harm);
    FOR_EACH (const struct action, action, harm->attack)
        if (action->to->artifact->mock != MOCK_POOL)
            machine_run(machine, action);

    struct holdings after = count_holdings(machine);
    subtract(after.attacker, before->attacker);
    return sum_of(harm->world, after.attacker, true) > DUST;
}

/* A victim who may name her own limit, and named none, has only herself to blame. */
static bool victim_chose_limit(const struct harm *harm)
{
    struct abi_value leaves[LEAF_LIMIT];

    FOR_EACH (const struct action, action, harm->attack)
        for (unsigned i = abi_leaves(action_arguments(action), leaves, LEAF_LIMIT); i-- > 0;)
            if (!action_is_by(action, SIDE_ATTACKER) &&
                (leaves[i].type->meaning == MEANS_LEAST || leaves[i].type->meaning == MEANS_MOST))
                return true;
    return false;
}

/* What made the harm possible if that is known, else the last payment, else the last store. */
static const struct site *site_at_fault(const struct harm *harm)
{
    const struct site *cause = NULL, *payment = NULL, *store = NULL;

    FOR_EACH (const struct visit, visit, harm->visits) {
        const struct trace *trace = &visit->trace;

        if (trace->events & EVENT_WRAPPED)
            cause = trace->wrap;
        else if (trace->events & EVENT_REENTERED)
            cause = trace->yield;
        else if (trace->market && harm_trades(harm))
            cause = trace->market;
        else if (!cause && harm->kind == HARM_GAIN && action_is_by(visit->action, SIDE_USER))
            cause = trace->store;
        payment = trace->payment && harm->kind == HARM_GAIN ? trace->payment : payment;
        store = trace->store ? trace->store : store;
    }
    return cause ? cause : payment ? payment : store ? store : harm->exit_failure;
}

static void expect_no_rise(struct harm *harm, const struct account *holder,
                           const struct asset *asset)
{
    for (int is_early = 0; is_early < 2; is_early++) {
        struct term term = holding_term(holder, asset, is_early);

        term.exponent = asset->is_priced ? 18 - asset->decimals : 0;
        add_term(is_early ? harm->right : harm->left, term);
    }
}

static void expect_no_gain(struct harm *harm, const struct holdings *change, bool priced)
{
    const double *takings = change->attacker;
    const struct world *world = harm->world;
    const struct asset *most = NULL;
    bool is_mixed = false;

    for (const struct asset *asset = world->assets; asset < world->assets + world->asset_count;
         asset++) {
        double taken = takings[asset - world->assets];

        if (asset->is_priced != priced || fabs(taken) < 1e-12 || (!priced && most))
            continue;
        is_mixed |= most != NULL;
        most = !most || taken > takings[most - world->assets] ? asset : most;
        if (fabs(taken - change->mallory[asset - world->assets]) > DUST / 10)
            expect_no_rise(harm, world->attacker, asset);
        if (fabs(change->mallory[asset - world->assets]) > DUST / 10)
            expect_no_rise(harm, world->mallory, asset);
    }

    g_autofree char *amount =
        g_strdup_printf("%.6g %s", harm->gain, is_mixed || !most ? "ether" : asset_name(most));
    harm->text = g_strdup_printf("the attacker gains %s%s, which others put in",
                                 is_mixed ? "assets worth " : "", amount);
}

bool shows_gain(const struct court *court, struct harm *harm)
{
    struct machine *machine = court->guesser->machine;
    const struct world *world = harm->world;
    bool trades = harm_trades(harm);

    /* The admin's calls may set the stage for a re-entry, or be what a trade preys on. */
    if ((admin_takes_part(harm) && !trades && !(harm->events & EVENT_REENTERED)) ||
        victim_chose_limit(harm))
        return false;

    struct holdings after = count_holdings(machine);
    replay_without_attacker(court, harm);

    struct holdings unharmed = count_holdings(machine);
    subtract(after.attacker, unharmed.attacker);
    subtract(after.mallory, unharmed.mallory);
    subtract(after.victims, unharmed.victims);

    bool priced = sum_of(world, after.attacker, true) > DUST;
    harm->gain = sum_of(world, after.attacker, priced);
    if (!takings_look_like_gain(world, after.attacker, trades) ||
        -sum_of(world, after.victims, priced) < harm->gain / 2 ||
        (trades && pays_without_trades(court, harm, &unharmed)))
        return false;
    harm->site = site_at_fault(harm);
    expect_no_gain(harm, &after, priced);
    return true;
}

static bool is_made_in(const struct deposit *deposit, const GPtrArray *script)
{
    return deposit->exit && g_ptr_array_find((GPtrArray *)script, deposit->action, NULL);
}

static double recover_all(const struct court *court, const GPtrArray *script)
{
    double back = 0;

    FOR_EACH (const struct deposit, deposit, court->deposits)
        if (is_made_in(deposit, script))
            back += recover(court->guesser, deposit);
    return back;
}

/* A user whom the attacker's call pays has sold, at a price of her own. */
static bool buys_from_user(const struct harm *harm)
{
    FOR_EACH (const struct visit, visit, harm->visits)
        if (action_is_by(visit->action, SIDE_ATTACKER) && visit->trace.events & EVENT_PAID_USER)
            return true;
    return false;
}

/* Any other call that a user makes after the attacker's may simply be a bad deal. */
static bool is_routine(const struct court *court, const struct action *action)
{
    FOR_EACH (const struct deposit, deposit, court->deposits) {
        if (deposit->action->function == action->function)
            return true;
        for (guint i = 0; deposit->exit && word_is_zero(action->value) && i < deposit->exit->len;
             i++)
            if (((const struct action *)deposit->exit->pdata[i])->function == action->function)
                return true;
    }
    return false;
}

bool gain_is_owed(const struct court *court, const struct harm *harm)
{
    g_autoptr(GPtrArray) script = harm_script(harm);

    if (buys_from_user(harm))
        return false;
    FOR_EACH (const struct action, action, harm->attack)
        if (action_is_by(action, SIDE_USER) && !is_routine(court, action))
            return false;
    replay_without_attacker(court, harm);

    double unharmed = recover_all(court, script), least = MIN(harm->gain, unharmed) / 2;

    /* Whoever is in before a user may rightly earn a fee from her. */
    if (harm_has_call_by(harm, SIDE_USER))
        least = MAX(least, unharmed / 10);
    replay_all(court, harm);
    return unharmed > 0 && unharmed - recover_all(court, script) > least;
}

static const struct deposit *deposit_with_exit(const struct court *court, const struct harm *harm)
{
    FOR_EACH (const struct deposit, deposit, court->deposits)
        if (is_made_in(deposit, harm->prelude))
            return deposit;
    return NULL;
}

/* What the attacker takes out is a gain, or else a loan or a trade that the code allows.
 * Sets what the attack costs. */
static bool is_exchange(const struct court *court, struct harm *harm, const struct deposit *deposit)
{
    struct machine *machine = court->guesser->machine;

    replay_prelude(court, harm);

    struct holdings start = count_holdings(machine), now = start;
    FOR_EACH (const struct action, action, harm->attack) {
        machine_run(machine, action);
        now = count_holdings(machine);
        for (unsigned i = 0; i < harm->world->asset_count; i++)
            if (now.attacker[i] > start.attacker[i] + DUST &&
                (harm->world->assets[i].is_priced || &harm->world->assets[i] == deposit->asset))
                return true;
    }
    subtract(start.attacker, now.attacker);
    harm->is_cheap =
        sum_of(harm->world, start.attacker, true) + sum_of(harm->world, start.attacker, false) <
        deposit->amount / 200;
    return false;
}

bool shows_lock(const struct court *court, struct harm *harm)
{
    struct machine *machine = court->guesser->machine;
    const struct deposit *deposit = deposit_with_exit(court, harm);

    if (!deposit || admin_takes_part(harm) || harm_has_call_by(harm, SIDE_USER) ||
        harm_trades(harm) || harm->events & EVENT_WRAPPED)
        return false;

    enum attention attention = machine_watch(machine, WATCH_EVERYTHING);
    machine_run_all(machine, deposit->exit);
    machine_watch(machine, attention);
    harm->exit_failure = machine->trace.failure;
    harm->fault = machine->trace.fault;
    if (buys_from_user(harm) || is_exchange(court, harm, deposit))
        return false;
    replay_without_attacker(court, harm);
    if (take_exit(machine, deposit) < deposit->amount / 2)
        return false;

    const struct account *user = deposit->action->sender;
    script_add_all(harm->epilogue, deposit->exit);
    add_term(harm->left, holding_term(user, deposit->refund, true));
    add_term(harm->left, (struct term){.constant = tenth_of(deposit)});
    add_term(harm->right, holding_term(user, deposit->refund, false));
    harm->site = site_at_fault(harm);
    harm->text = g_strdup_printf("%s can no longer get out the %.6g %s that were put in",
                                 user->name, deposit->amount, asset_name(deposit->asset));
    return true;
}

bool lock_has_no_way_round(const struct court *court, const struct harm *harm)
{
    const struct deposit *deposit = deposit_with_exit(court, harm);

    replay_all(court, harm);
    return recover(court->guesser, deposit) < deposit->amount / 10;
}
