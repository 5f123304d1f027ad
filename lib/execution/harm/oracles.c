#include "execution/harm/oracles.h"

#include "execution/harm/total.h"

/* The code stays until the transaction ends, so the test knows it by the ether that leaves. */
bool shows_destruction(const struct court *court G_GNUC_UNUSED, struct harm *harm)
{
    const struct visit *last = attacker_ends_with(harm, EVENT_DESTROYED);

    if (!last || admin_takes_part(harm))
        return false;

    const struct account *victim = last->trace.destroyed;
    bool is_funded = false;
    FOR_EACH (const struct action, action, harm->prelude)
        is_funded |= action->kind == ACTION_FUND;
    if (!is_funded) {
        struct action *fund = action_new(ACTION_FUND, NULL, victim, NULL);

        fund->value = word_of(1);
        g_ptr_array_insert(harm->prelude, 0, fund);
    }
    add_term(harm->left, (struct term){.constant = word_of(1)});
    add_term(harm->right, (struct term){.holder = victim});
    FOR_EACH (const struct visit, visit, harm->visits)
        harm->site = visit->trace.last ? visit->trace.last : harm->site;
    harm->site = last->trace.destruction ? last->trace.destruction : harm->site;
    harm->text = g_strdup_printf("the attacker makes %s destroy itself", victim->artifact->name);
    return true;
}

static GPtrArray *questions_about(const struct world *world, const struct account *contract)
{
    GPtrArray *questions = script_new();

    FOR_EACH (const struct function, getter, contract->artifact->functions) {
        if (!getter->is_view || !g_str_has_prefix(getter->outputs->spelling, "(uint") ||
            getter->outputs->members->len != 1)
            continue;
        if (g_str_equal(getter->inputs->spelling, "()"))
            g_ptr_array_add(questions, action_new(ACTION_CALL, NULL, contract, getter));
        if (g_str_equal(getter->inputs->spelling, "(address)"))
            FOR_EACH (const struct account, person, world->accounts)
                if (person->side != SIDE_OUTSIDE)
                    g_ptr_array_add(questions,
                                    CALL(NULL, contract, getter->signature, {person->address}));
    }
    return questions;
}

/* A getter that a subtraction has made huge, or that an addition has lowered. */
static struct action *witness_of_wrap(const struct court *court, const struct harm *harm,
                                      Word *stored)
{
    struct machine *machine = court->guesser->machine;
    const struct visit *last = last_visit(harm);
    g_autoptr(GPtrArray) questions = questions_about(harm->world, last->action->to);

    FOR_EACH (const struct action, question, questions) {
        replay_all(court, harm);
        *stored = machine_ask(machine, question);
        replay_prelude(court, harm);

        Word before = machine_ask(machine, question);
        if (last->trace.wrapped_below_zero && word_less(before, *stored) &&
            word_width(*stored) == last->trace.wrap->wraps_at)
            return action_ref(question);
    }
    return NULL;
}

bool shows_wrap(const struct court *court, struct harm *harm)
{
    const struct visit *last = attacker_ends_with(harm, EVENT_STORED_WRAP);
    Word stored;

    if (!last)
        return false;

    struct action *witness =
        last->trace.wrapped_below_zero ? witness_of_wrap(court, harm, &stored) : NULL;
    harm->site = last->trace.wrap;
    harm->expectation = witness ? EXPECT_AT_MOST : EXPECT_REFUSAL;
    if (witness) {
        add_term(harm->left, (struct term){witness});
        add_term(harm->right, (struct term){action_ref(witness), .is_early = true});
    }
    harm->text = witness ? g_strdup_printf("a subtraction wraps below zero, and %s becomes %.3g",
                                           witness->function->name, word_to_double(stored))
                         : g_strdup_printf("a number wraps in %s, and the result is stored",
                                           last->action->function->name);
    return true;
}

bool shows_unpaid(const struct court *court G_GNUC_UNUSED, struct harm *harm)
{
    const struct visit *last = last_visit(harm);

    if (action_is_by(last->action, SIDE_ADMIN) || !(last->trace.events & EVENT_UNPAID))
        return false;
    harm->site = last->trace.unpaid;
    harm->expectation = EXPECT_REFUSAL;
    harm->text = g_strdup_printf("a payment fails, and %s goes on as if it were made",
                                 last->action->function->name);
    return true;
}

/* An account that the world does not know may hold the missing part. */
static bool names_stranger(const struct harm *harm)
{
    g_autoptr(GPtrArray) script = harm_script(harm);
    struct abi_value leaves[LEAF_LIMIT];

    FOR_EACH (const struct action, action, script)
        for (unsigned i = abi_leaves(action_arguments(action), leaves, LEAF_LIMIT); i-- > 0;)
            if (leaves[i].type->kind == ABI_ADDRESS &&
                !world_account_at(harm->world, word_read(leaves[i].at)))
                return true;
    return harm->events & EVENT_PAID_STRANGER;
}

/* So may an address that the source writes out, such as 0xdead. */
static bool books_to_constant(const struct total *total, struct machine *machine,
                              const struct harm *harm)
{
    FOR_EACH (const struct action, action, harm->attack)
        for (guint i = 0; i < action->function->constants->len; i++) {
            Word holder = g_array_index(action->function->constants, Word, i);
            g_autoptr(Action) part = CALL(NULL, total->contract, total->part->signature, {holder});

            if (word_width(holder) <= ADDRESS_BITS && !word_is_zero(machine_ask(machine, part)))
                return true;
        }
    return false;
}

bool shows_broken_total(const struct court *court, struct harm *harm)
{
    struct machine *machine = court->guesser->machine;

    if (admin_takes_part(harm) || names_stranger(harm) || harm->events & EVENT_WRAPPED)
        return false;
    FOR_EACH (const struct total, total, court->totals) {
        if (total_adds_up(total, machine) || books_to_constant(total, machine, harm))
            continue;
        total_expect(total, machine, harm);
        harm->site = last_visit(harm)->trace.store;
        replay_prelude(court, harm);
        return total_adds_up(total, machine);
    }
    return false;
}
