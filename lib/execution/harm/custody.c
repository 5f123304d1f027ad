#include "execution/harm/custody.h"

static bool is_prompt(const GPtrArray *script)
{
    FOR_EACH (const struct action, action, script)
        if (action->wait)
            return false;
    return true;
}

/* After a wait it might only lack the rewards that its admin was to bring. */
void check_solvency(struct machine *machine, struct moment start, const struct deposit *first,
                    const struct deposit *second, GPtrArray *harms)
{
    g_autoptr(Harm) harm = harm_new(HARM_INSOLVENCY, machine->world);

    if (!first->exit || !second->exit || !is_prompt(first->exit) || !is_prompt(second->exit))
        return;
    script_add_all(harm->epilogue, second->exit);
    machine_return_to(machine, start);
    harm_strike(harm, machine, first->action);
    harm_strike(harm, machine, second->action);
    FOR_EACH (const struct action, action, first->exit)
        harm_strike(harm, machine, action);

    enum attention attention = machine_watch(machine, WATCH_EVERYTHING);
    machine_run_all(machine, second->exit);
    machine_watch(machine, attention);
    harm->site = machine->trace.failure;
    harm->fault = FAULT_SHORT_OF_FUNDS;
    harm->expectation = EXPECT_SUCCESS;
    harm->text =
        g_strdup_printf("%s owes more than it holds: once alice has left, it cannot pay bob",
                        first->action->to->artifact->name);
    machine_return_to(machine, start);
    if (harm->site && !(harm->events & EVENT_ASKED_STUB) && harm_shows(harm, machine))
        g_ptr_array_add(harms, g_steal_pointer(&harm));
}

static bool exit_takes(const struct deposit *deposit, bool (*is_such)(struct abi_value leaf))
{
    struct abi_value leaves[LEAF_LIMIT];

    FOR_EACH (const struct action, action, deposit->exit)
        for (unsigned i = abi_leaves(action_arguments(action), leaves, LEAF_LIMIT); i-- > 0;)
            if (is_such(leaves[i]))
                return true;
    return false;
}

/* A second deposit would have another, which we might fail to guess. */
static bool is_id(struct abi_value leaf)
{
    return leaf.type->kind == ABI_FIXED_BYTES || (leaf.type->kind == ABI_UINT && !is_amount(leaf));
}

static bool loses_top_up(struct guesser *guesser, const struct deposit *deposit, struct harm *harm)
{
    struct machine *machine = guesser->machine;
    const struct account *user = deposit->action->sender;
    double held = machine_worth(machine, user, deposit->asset);

    if (!harm_strike(harm, machine, deposit->action) || harm->events & EVENT_ASKED_STUB ||
        held - machine_worth(machine, user, deposit->asset) < 0.99 * deposit->amount)
        return false;

    double back = recover(guesser, deposit);
    return back >= deposit->amount / 2 &&
           back + recover(guesser, deposit) <= 1.01 * deposit->amount;
}

void check_top_up(struct guesser *guesser, struct moment start, const struct deposit *deposit,
                  GPtrArray *harms)
{
    struct machine *machine = guesser->machine;
    const struct account *user = deposit->action->sender;
    g_autoptr(Harm) harm = harm_new(HARM_LOST_DEPOSIT, machine->world);

    machine_return_to(machine, start);
    if (!deposit->exit || deposit->refund != deposit->asset || exit_takes(deposit, is_id) ||
        !machine_run(machine, deposit->action) || !loses_top_up(guesser, deposit, harm))
        return;
    script_add(harm->prelude, deposit->action);
    script_add_all(harm->epilogue, deposit->exit);
    if (exit_takes(deposit, is_amount))
        script_add_all(harm->epilogue, deposit->exit);
    add_term(harm->left, holding_term(user, deposit->asset, true));
    add_term(harm->left, (struct term){.constant = tenth_of(deposit)});
    add_term(harm->right, holding_term(user, deposit->asset, false));
    harm->site = ((const struct visit *)harm->visits->pdata[0])->trace.store;
    harm->text = g_strdup_printf("%s puts in %.6g %s twice, and can get it out only once",
                                 user->name, deposit->amount, asset_name(deposit->asset));
    machine_return_to(machine, start);
    if (harm->site && harm_shows(harm, machine))
        g_ptr_array_add(harms, g_steal_pointer(&harm));
}
