#include "execution/harm/privilege.h"

#include "analysis/ast/words.h"

/* A right that is paid for is bought, and not taken. */
static bool is_free(const struct visit *visit)
{
    return word_is_zero(visit->action->value) && !(visit->trace.events & EVENT_PAID);
}

static bool makes_restricted_call(const struct court *court, struct harm *harm)
{
    struct machine *machine = court->guesser->machine;
    const struct visit *last = last_visit(harm);
    g_autoptr(Action) rightful = action_copy(last->action);
    bool was_free = true;

    FOR_EACH (const struct visit, visit, harm->visits) {
        was_free &= visit == last || is_free(visit);
        harm->site = visit != last && visit->trace.store ? visit->trace.store : harm->site;
    }
    rightful->sender = harm->world->admin;
    replay_without_attacker(court, harm);
    if (machine_run(machine, last->action))
        return false;

    bool is_admins = machine_run(machine, rightful);
    harm->text = g_strdup_printf("the attacker can call %s, which %s", rightful->function->name,
                                 is_admins ? "only the admin could" : "is for one account alone");
    return is_admins || (was_free && rightful->function->is_exclusive);
}

static bool is_among_arguments(const struct action *action, Word word)
{
    struct abi_value leaves[LEAF_LIMIT];

    for (unsigned i = abi_leaves(action_arguments(action), leaves, LEAF_LIMIT); i-- > 0;)
        if (word_equal(word_read(leaves[i].at), word))
            return true;
    return false;
}

/* An address must pass from the deployer's choice to the attacker. A number must be a setter's. */
static bool is_usurped(const struct world *world, const struct action *call,
                       const struct function *getter, Word before, Word after)
{
    const struct account *was = world_account_at(world, before),
                         *is = world_account_at(world, after);

    if (g_str_equal(getter->outputs->spelling, "(address)"))
        return was && was->side != SIDE_USER && was->side != SIDE_ATTACKER && is &&
               is->side == SIDE_ATTACKER && !name_has_word(getter->name, "last latest previous");
    return g_str_has_prefix(getter->outputs->spelling, "(uint") && word_less(word_of(1), after) &&
           !word_equal(before, after) && is_among_arguments(call, after) &&
           name_has_word(call->function->name, "set update change configure");
}

static bool changes_setting(const struct court *court, struct harm *harm)
{
    struct machine *machine = court->guesser->machine;
    const struct visit *last = last_visit(harm);
    const struct account *contract = last->action->to;

    if (harm->attack->len > 1 || !is_free(last) || !last->trace.store)
        return false;
    FOR_EACH (const struct function, getter, contract->artifact->functions) {
        if (!getter->is_view || getter->inputs->members->len || getter->outputs->members->len != 1)
            continue;

        g_autoptr(Action) question = action_new(ACTION_CALL, NULL, contract, getter);
        replay_prelude(court, harm);

        Word before = machine_ask(machine, question);
        machine_run(machine, last->action);
        if (!is_usurped(harm->world, last->action, getter, before, machine_ask(machine, question)))
            continue;
        harm->site = last->trace.store;
        harm->text =
            g_strdup_printf("the attacker sets %s, at no cost and with no right to", getter->name);
        return true;
    }
    return false;
}

bool shows_privilege(const struct court *court, struct harm *harm)
{
    const struct visit *last = attacker_ends_with(harm, 0);

    harm->expectation = EXPECT_REFUSAL;
    if (!last || admin_takes_part(harm))
        return false;
    return last->action->function->is_restricted ? makes_restricted_call(court, harm)
                                                 : changes_setting(court, harm);
}
