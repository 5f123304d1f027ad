#include "execution/harm/oracles.h"

#include "execution/harm/total.h"
#include "execution/world/failure.h"

static bool has_admin(const struct harm *harm)
{
    g_autoptr(GPtrArray) script = harm_script(harm);

    script_add_all(script, harm->epilogue);
    FOR_EACH (const struct action, action, script)
        if (action_is_by(action, SIDE_ADMIN))
            return true;
    return false;
}

/* The last visit, if the attacker made it and this happened in it. */
static const struct visit *attacker_ends_with(const struct harm *harm, unsigned events)
{
    const struct visit *last = last_visit(harm);

    return action_is_by(last->action, SIDE_ATTACKER) && (last->trace.events & events) == events
               ? last
               : NULL;
}

/* A right that is paid for is bought, and not taken. */
static bool costs_nothing(const struct harm *harm)
{
    FOR_EACH (const struct visit, visit, harm->visits)
        if (visit != last_visit(harm) &&
            (!word_is_zero(visit->action->value) || visit->trace.frames > 1))
            return false;
    return true;
}

bool shows_privilege(const struct court *court, struct harm *harm)
{
    struct machine *machine = court->guesser->machine;
    const struct visit *last = attacker_ends_with(harm, 0);

    if (!last || !last->action->function->is_restricted || has_admin(harm))
        return false;

    g_autoptr(Action) rightful = action_copy(last->action);
    rightful->sender = harm->world->admin;
    replay_without_attacker(court, harm);
    if (machine_run(machine, last->action))
        return false;

    bool is_admins = machine_run(machine, rightful);
    if (!is_admins && !(last->action->function->is_exclusive && costs_nothing(harm)))
        return false;
    FOR_EACH (const struct visit, visit, harm->visits)
        if (visit != last && visit->trace.store)
            harm->site = visit->trace.store;
    harm->expectation = EXPECT_REFUSAL;
    harm->text = g_strdup_printf("the attacker can call %s, which %s", rightful->function->name,
                                 is_admins ? "only the admin could" : "is for one account alone");
    return true;
}

/* The code stays until the transaction ends, so the test knows it by the ether that leaves. */
bool shows_destruction(const struct court *court G_GNUC_UNUSED, struct harm *harm)
{
    const struct visit *last = attacker_ends_with(harm, EVENT_DESTROYED);

    if (!last || has_admin(harm))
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
    harm->site = last->trace.destruction;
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

bool shows_broken_total(const struct court *court, struct harm *harm)
{
    struct machine *machine = court->guesser->machine;

    if (has_admin(harm) || names_stranger(harm) || harm->events & EVENT_WRAPPED)
        return false;
    FOR_EACH (const struct total, total, court->totals) {
        if (total_adds_up(total, machine))
            continue;
        total_expect(total, machine, harm);
        harm->site = last_visit(harm)->trace.store;
        replay_prelude(court, harm);
        return total_adds_up(total, machine);
    }
    return false;
}

static bool fails_exactly(struct machine *machine, struct harm *harm)
{
    enum attention attention = machine_watch(machine, WATCH_EVERYTHING);
    bool fails = !machine_run_all(machine, harm->epilogue);

    machine_watch(machine, attention);
    harm->site = machine->trace.failure;
    harm->fault = machine->trace.fault;
    return fails && harm->site;
}

/* `site` is that of `list[i]`, where `list` is an array in memory that is never given a length. */
static bool indexes_unsized_array(const struct site *site, const struct function *function)
{
    g_autofree char *text = g_strndup(site->source->text + site->start, site->length);
    g_autofree char *name = g_strndup(text, strcspn(text, "["));
    const struct span *span = source_function_around(site->source, site->start);

    if (!span || !function->entry || !g_regex_match_simple("^\\w+\\[", text, G_REGEX_RAW, 0))
        return false;

    g_autofree char *body = g_strndup(site->source->text + span->start, span->end - span->start);
    g_autofree char *declared =
        g_strdup_printf("(?s)(\\breturns\\b[^{]*|\\{.*)\\[\\]\\s+memory\\s+%s\\s*[;,)]", name);
    g_autofree char *assigned = g_strdup_printf("\\b%s\\s*(,[^;()]*\\)\\s*|\\)\\s*)?:?=[^=]", name);
    return g_regex_match_simple(declared, body, G_REGEX_RAW, 0) &&
           !g_regex_match_simple(assigned, body, G_REGEX_RAW, 0);
}

/* That no call succeeded proves little, so the cause must be one that no state or argument cures.
 */
bool shows_dead_function(const struct court *court, struct harm *harm)
{
    struct machine *machine = court->guesser->machine;
    const struct function *function = ((const struct action *)harm->epilogue->pdata[0])->function;

    if (!fails_exactly(machine, harm) || machine->trace.has_left_project)
        return false;

    g_autofree char *reason = revert_reason(&machine->trace);
    bool is_locked_out =
        abi_selector_in(machine->trace.output) ==
            abi_selector_of("ReentrancyGuardReentrantCall()") ||
        (reason && g_regex_match_simple("re-?entran", reason, G_REGEX_CASELESS, 0));
    const char *cause =
        is_locked_out ? "it runs into its own reentrancy lock"
        : harm->fault == FAULT_OWN_ALLOWANCE
            ? "it pulls tokens from itself, for which it has no allowance"
        : panic_code(&machine->trace) == PANIC_INDEX && indexes_unsized_array(harm->site, function)
            ? "it indexes an array that is never given a length"
            : NULL;

    harm->expectation = EXPECT_SUCCESS;
    harm->text = cause ? g_strdup_printf("%s can never succeed: %s", function->name, cause) : NULL;
    return cause;
}

bool shows_failed_assertion(const struct court *court, struct harm *harm)
{
    struct machine *machine = court->guesser->machine;
    const struct function *function = ((const struct action *)harm->epilogue->pdata[0])->function;

    if (has_admin(harm) || !fails_exactly(machine, harm) ||
        panic_code(&machine->trace) != PANIC_ASSERT ||
        !g_str_has_prefix(harm->site->source->text + harm->site->start, "assert"))
        return false;
    harm->expectation = EXPECT_NO_PANIC;
    harm->text = g_strdup_printf("an assert fails in %s", function->name);
    return true;
}
