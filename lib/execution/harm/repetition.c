#include "execution/harm/repetition.h"

#include <string.h>

/* What the attacker holds if she makes the nested call before or after the last one instead. */
static Word held_without_nesting(const struct court *court, const struct harm *harm,
                                 const struct asset *asset, bool is_inner_first)
{
    struct machine *machine = court->guesser->machine;
    const struct action *outer = last_visit(harm)->action, *inner = NULL;

    replay_prelude(court, harm);
    FOR_EACH (const struct action, action, harm->attack) {
        inner = action->inner ? action->inner : inner;
        if (!action->inner && action != outer)
            machine_run(machine, action);
    }
    if (!is_inner_first)
        machine_run(machine, outer);
    for (int i = 0; inner && i < MOST_REENTRIES; i++)
        machine_run(machine, inner);
    if (is_inner_first)
        machine_run(machine, outer);
    return machine_holding(machine, harm->world->attacker, asset);
}

bool shows_excess(const struct court *court, struct harm *harm)
{
    const struct world *world = harm->world;
    const struct visit *last = attacker_ends_with(harm, EVENT_REENTERED);

    if (!last || admin_takes_part(harm))
        return false;
    for (const struct asset *asset = world->assets; asset < world->assets + world->asset_count;
         asset++) {
        if (asset->is_priced)
            continue;

        Word after = held_without_nesting(court, harm, asset, false);
        Word before = held_without_nesting(court, harm, asset, true);
        Word due = word_less(after, before) ? before : after;

        replay_all(court, harm);

        Word held = machine_holding(court->guesser->machine, world->attacker, asset);
        if (word_to_double(held) <= 1.01 * word_to_double(due))
            continue;
        add_term(harm->left, holding_term(world->attacker, asset, false));
        add_term(harm->right, (struct term){.constant = due});
        harm->site = last->trace.yield;
        harm->text = g_strdup_printf(
            "by re-entering, the attacker gets more %s than the same calls in turn would give",
            asset_name(asset));
        return true;
    }
    return false;
}

static bool is_resent(const struct action *first, const struct action *second)
{
    return first->to == second->to && first->function == second->function &&
           first->arguments->len == second->arguments->len &&
           (!first->arguments->len ||
            memcmp(first->arguments->data, second->arguments->data, first->arguments->len) == 0);
}

/* A permit to buy may be meant for many uses, so the sender must pay nothing. */
static bool moves_others_funds(const struct court *court, const struct harm *harm)
{
    struct machine *machine = court->guesser->machine;
    const struct world *world = harm->world;
    const struct action *again = last_visit(harm)->action;
    bool has_moved = false;

    for (const struct asset *asset = world->assets; asset < world->assets + world->asset_count;
         asset++)
        FOR_EACH (const struct account, account, world->accounts) {
            replay_prelude(court, harm);

            Word before = machine_holding(machine, account, asset);
            machine_run(machine, again);

            Word after = machine_holding(machine, account, asset);
            if (account == again->sender && word_less(after, before))
                return false;
            has_moved |= !word_equal(before, after);
        }
    return has_moved;
}

bool shows_replay(const struct court *court, struct harm *harm)
{
    const struct visit *last = last_visit(harm);
    const struct account *signer = last->trace.signer;
    const GPtrArray *prelude = harm->prelude;

    if (harm->attack->len > 1 || !signer || signer == last->action->sender ||
        signer->side == SIDE_ATTACKER || !prelude->len ||
        !is_resent(prelude->pdata[prelude->len - 1], last->action) ||
        !moves_others_funds(court, harm))
        return false;
    harm->site = last->trace.payment ? last->trace.payment : last->trace.store;
    harm->expectation = EXPECT_REFUSAL;
    harm->text = g_strdup_printf("%s signs once, and %s pays twice", signer->name,
                                 last->action->function->name);
    return true;
}

/* A claim may rightly pay in parts, so it must go on paying, or else run the contract dry. */
static bool pays_without_end(struct machine *machine, const struct action *claim,
                             const struct asset *asset)
{
    enum { ROUNDS = 200 };

    for (int round = 0; round < ROUNDS; round++) {
        Word held = machine_holding(machine, claim->sender, asset);

        if (!machine_run(machine, claim))
            return machine->trace.fault == FAULT_SHORT_OF_FUNDS;
        if (!word_less(held, machine_holding(machine, claim->sender, asset)))
            return false;
    }
    return true;
}

bool shows_repeat(const struct court *court, struct harm *harm)
{
    struct machine *machine = court->guesser->machine;
    const struct world *world = harm->world;
    const struct visit *last = attacker_ends_with(harm, EVENT_PAID);
    guint count = harm->attack->len;

    if (!last || count < 2 || last->action->wait || !word_is_zero(last->action->value) ||
        last->action->function->inputs->members->len || admin_takes_part(harm) ||
        !is_resent(harm->attack->pdata[count - 2], last->action))
        return false;

    g_autoptr(GPtrArray) earlier = script_slice(harm->attack, 0, count - 1);
    const struct account *claimant = last->action->sender;
    for (const struct asset *asset = world->assets; asset < world->assets + world->asset_count;
         asset++) {
        replay_prelude(court, harm);
        machine_run_all(machine, earlier);

        Word due = machine_holding(machine, claimant, asset);
        machine_run(machine, last->action);
        if (!word_less(due, machine_holding(machine, claimant, asset)))
            continue;
        add_term(harm->left, holding_term(claimant, asset, false));
        add_term(harm->right, (struct term){.constant = due});
        harm->site = last->trace.payment;
        harm->text = g_strdup_printf("%s pays the attacker again, as often as she calls it",
                                     last->action->function->name);
        return pays_without_end(machine, last->action, asset);
    }
    return false;
}
