#include "execution/harm/deposit.h"

#include "analysis/ast/words.h"
#include "execution/guess/repair.h"

enum { GUESSES = 10, EXIT_GUESSES = 4, REPAIRS = 4, PATIENCE = 400 * DAY, ESCAPE_BUDGET = 20000 };

/* In whole units. Its millionths must fit in 64 bits. */
#define LARGEST_DEPOSIT 1e12

#define MOVES_OWN_TOKENS "transfer transferFrom safeTransferFrom burn burnFrom transferAndCall"
#define ANNOUNCES_EXIT                                                                             \
    "request unstake initiate queue cooldown unbond unlock withdraw redeem exit cancel"

struct purse {
    double units[ASSET_LIMIT];
};

static struct purse purse_of(struct machine *machine, const struct account *user)
{
    struct purse purse = {0};

    for (unsigned i = 0; i < machine->world->asset_count; i++)
        purse.units[i] = machine_worth(machine, user, &machine->world->assets[i]);
    return purse;
}

/* The most that has come back of one asset that is as good as the one put in. */
static double refund_since(struct machine *machine, const struct deposit *deposit,
                           const struct purse *before, const struct asset **refund)
{
    double most = 0;

    for (unsigned i = 0; i < machine->world->asset_count; i++) {
        const struct asset *asset = &machine->world->assets[i];
        bool is_as_good =
            asset == deposit->asset || (asset->is_priced && deposit->asset->is_priced);
        double rise =
            is_as_good ? machine_worth(machine, deposit->action->sender, asset) - before->units[i]
                       : 0;

        if (rise > most) {
            most = rise;
            *refund = asset;
        }
    }
    return most;
}

/* Takes the action. */
static struct deposit *try_deposit(struct guesser *guesser, struct action *action)
{
    struct machine *machine = guesser->machine;
    struct moment start = machine_now(machine);
    const struct account *user = action->sender;
    struct deposit deposit = {attempt(guesser, action, REPAIRS, NULL), .amount = DUST};

    if (!deposit.action)
        return NULL;

    struct purse after = purse_of(machine, user);
    machine_return_to(machine, start);

    struct purse before = purse_of(machine, user);
    for (unsigned i = 0; i < machine->world->asset_count; i++) {
        if (before.units[i] - after.units[i] > deposit.amount) {
            deposit.amount = before.units[i] - after.units[i];
            deposit.asset = &machine->world->assets[i];
        }
        if (after.units[i] > before.units[i])
            deposit.receipt = &machine->world->assets[i];
    }
    if (deposit.asset && deposit.amount <= LARGEST_DEPOSIT && machine_run(machine, deposit.action))
        return g_memdup2(&deposit, sizeof deposit);
    action_unref(deposit.action);
    return NULL;
}

static bool calls_out(const struct function *function)
{
    if (function->entry)
        FOR_EACH_STEP (step, STEP_CALL, function->entry)
            if (!step->call->is_view && !step->call->is_static)
                return true;
    return false;
}

struct deposit *find_deposit(struct guesser *guesser, const struct entry_point *point)
{
    const struct function *function = point->function;
    struct deposit *deposit = NULL;

    if (function->is_restricted || word_among(function->name, MOVES_OWN_TOKENS) ||
        !(function->is_payable || calls_out(function)))
        return NULL;
    for (int i = 0; !deposit && i < GUESSES; i++)
        deposit = try_deposit(guesser, guess_call(guesser, guesser->machine->world->alice, point,
                                                  i ? PLAUSIBLE : LIKELIEST));
    return deposit;
}

struct deposit *repeat_deposit(struct guesser *guesser, const struct deposit *first)
{
    return try_deposit(guesser, action_by(first->action, guesser->machine->world->bob));
}

struct escape {
    struct guesser guesser;
    const struct deposit *deposit;
    struct purse before;
    GPtrArray *path, *best;
    double most;
    const struct asset *refund;
    uint64_t deadline; /* in what the machine has spent */
};

static bool is_late(const struct escape *escape)
{
    return escape->guesser.machine->spent > escape->deadline;
}

static bool is_over(const struct escape *escape)
{
    return escape->most >= 0.9 * escape->deposit->amount || is_late(escape);
}

static void explore(struct escape *escape, uint64_t wait, bool may_announce);

/* Takes the action. */
static bool try_step(struct escape *escape, struct action *action, bool may_announce)
{
    struct machine *machine = escape->guesser.machine;
    struct moment before = machine_now(machine);
    struct action *done = attempt(&escape->guesser, action, REPAIRS, NULL);
    bool announces = may_announce && done && machine->trace.events & EVENT_CHANGED &&
                     name_has_word(done->function->name, ANNOUNCES_EXIT);
    const struct asset *refund = NULL;

    if (!done)
        return false;
    g_ptr_array_add(escape->path, done);

    double back = refund_since(machine, escape->deposit, &escape->before, &refund);
    if (back > escape->most) {
        g_ptr_array_unref(escape->best);
        escape->best = script_copy(escape->path);
        escape->most = back;
        escape->refund = refund;
    } else if (announces) {
        explore(escape, PATIENCE, false);
    }
    g_ptr_array_set_size(escape->path, (int)escape->path->len - 1);
    machine_return_to(machine, before);
    return announces;
}

static bool may_lead_out(const struct deposit *deposit, const struct entry_point *point)
{
    const struct function *function = point->function;

    if (function->is_restricted || function == deposit->action->function)
        return false;
    return name_has_word(function->name, ANNOUNCES_EXIT) ||
           (point->account == deposit->action->to && calls_out(function));
}

static void explore(struct escape *escape, uint64_t wait, bool may_announce)
{
    FOR_EACH (const struct entry_point, point, escape->guesser.machine->world->entry_points) {
        bool has_announced = false;
        int guesses = !may_lead_out(escape->deposit, point)   ? 0
                      : point->function->inputs->members->len ? EXIT_GUESSES
                                                              : 1;

        for (int i = 0; i < guesses && !is_over(escape); i++) {
            struct action *action = guess_call(&escape->guesser, escape->deposit->action->sender,
                                               point, i ? PLAUSIBLE : LIKELIEST);

            action->wait = wait;
            action->value = WORD_ZERO;
            has_announced |= try_step(escape, action, may_announce && !has_announced);
        }
    }
}

static struct action *scaled(struct action *action, uint64_t tenths)
{
    struct abi_value leaves[LEAF_LIMIT];

    for (unsigned i = abi_leaves(action_arguments(action), leaves, LEAF_LIMIT); i-- > 0;)
        if (tenths != 10 && is_amount(leaves[i]))
            word_write(word_scale(word_read(leaves[i].at), word_of(tenths), word_of(10)),
                       (uint8_t *)leaves[i].at);
    return action;
}

/* The caller frees `best`. */
static struct escape best_escape(struct guesser *guesser, const struct deposit *deposit,
                                 const struct deposit *like)
{
    struct machine *machine = guesser->machine;
    const struct account *user = deposit->action->sender;
    g_autoptr(GPtrArray) path = script_new();
    Word known[ASSET_LIMIT + 3] = {word_of(0), word_of(1), word_of(2)};
    struct escape escape = {{machine, guesser->random, known, 3},
                            deposit,
                            purse_of(machine, user),
                            path,
                            script_new(),
                            .deadline = machine->spent + ESCAPE_BUDGET};

    for (unsigned i = 0; i < machine->world->asset_count; i++)
        if (!machine->world->assets[i].is_priced && escape.before.units[i] > 0)
            known[escape.guesser.known_count++] =
                machine_holding(machine, user, &machine->world->assets[i]);
    for (uint64_t tenths = 10; like && like->exit && tenths > 1 && !is_over(&escape); tenths /= 2)
        try_step(&escape, scaled(action_by(like->exit->pdata[0], user), tenths),
                 like->exit->len > 1);
    explore(&escape, 0, true);
    explore(&escape, PATIENCE, false);
    return escape;
}

void find_exit(struct guesser *guesser, struct deposit *deposit, const struct deposit *like)
{
    struct escape escape = best_escape(guesser, deposit, like);
    g_autoptr(GPtrArray) best = escape.best;

    if (escape.most < deposit->amount / 2)
        return;
    deposit->exit = g_steal_pointer(&best);
    deposit->refund = escape.refund;
}

double take_exit(struct machine *machine, const struct deposit *deposit)
{
    const struct account *user = deposit->action->sender;
    double before = machine_worth(machine, user, deposit->refund);
    struct moment start = machine_now(machine);

    if (machine_run_all(machine, deposit->exit))
        return machine_worth(machine, user, deposit->refund) - before;
    machine_return_to(machine, start);
    return 0;
}

double recover(struct guesser *guesser, const struct deposit *deposit)
{
    double back = take_exit(guesser->machine, deposit);

    if (back >= deposit->amount / 2)
        return back;

    struct escape escape = best_escape(guesser, deposit, deposit);
    g_autoptr(GPtrArray) best = escape.best;

    machine_run_all(guesser->machine, best);
    return is_late(&escape) ? deposit->amount : back + escape.most;
}

Word tenth_of(const struct deposit *deposit)
{
    Word millionths = word_units((uint64_t)(deposit->amount * 1e5), deposit->refund->decimals);

    return word_divide(millionths, word_of(1000000));
}

void deposit_free(struct deposit *deposit)
{
    action_unref(deposit->action);
    g_clear_pointer(&deposit->exit, g_ptr_array_unref);
    g_free(deposit);
}
