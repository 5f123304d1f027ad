#include "execution/harm/harm.h"

#include "execution/machine/failure.h"

static void term_clear(void *term)
{
    action_unref(((struct term *)term)->call);
}

static GArray *sum_new(void)
{
    GArray *sum = g_array_new(false, false, sizeof(struct term));

    g_array_set_clear_func(sum, term_clear);
    return sum;
}

static void visit_free(void *visit)
{
    g_hash_table_unref(((struct visit *)visit)->sites);
    g_free(visit);
}

struct harm *harm_new(enum harm_kind kind, const struct world *world)
{
    struct harm *harm = g_rc_box_new(struct harm);

    *harm = (struct harm){
        .kind = kind,
        .world = world,
        .prelude = script_new(),
        .attack = script_new(),
        .epilogue = script_new(),
        .left = sum_new(),
        .right = sum_new(),
        .visits = g_ptr_array_new_with_free_func(visit_free),
    };
    return harm;
}

struct harm *harm_ref(struct harm *harm)
{
    return g_rc_box_acquire(harm);
}

static void harm_clear(void *data)
{
    struct harm *harm = data;

    g_clear_pointer(&harm->set_up, g_ptr_array_unref);
    g_ptr_array_unref(harm->prelude);
    g_ptr_array_unref(harm->attack);
    g_ptr_array_unref(harm->epilogue);
    g_ptr_array_unref(harm->visits);
    g_array_unref(harm->left);
    g_array_unref(harm->right);
    g_free(harm->text);
}

void harm_unref(struct harm *harm)
{
    if (harm)
        g_rc_box_release_full(harm, harm_clear);
}

GPtrArray *harms_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)harm_unref);
}

void add_term(GArray *sum, struct term term)
{
    g_array_append_val(sum, term);
}

struct term holding_term(const struct account *holder, const struct asset *asset, bool is_early)
{
    struct action *call =
        asset->token ? CALL(NULL, asset->token, "balanceOf(address)", {holder->address}) : NULL;

    return (struct term){call, holder, .is_early = is_early};
}

bool harm_strike(struct harm *harm, struct machine *machine, const struct action *action)
{
    enum attention attention = machine_watch(machine, WATCH_EVERYTHING);

    g_hash_table_remove_all(machine->sites);

    bool succeeds = machine_run(machine, action);
    machine_watch(machine, attention);
    if (!succeeds)
        return false;

    const struct visit visit = {action, machine->trace, machine->sites};
    machine->sites = g_hash_table_new(NULL, NULL);
    script_add(harm->attack, action);
    g_ptr_array_add(harm->visits, g_memdup2(&visit, sizeof visit));
    harm->events |= visit.trace.events;
    return true;
}

bool harm_epilogue_fails(struct harm *harm, struct machine *machine)
{
    enum attention attention = machine_watch(machine, WATCH_EVERYTHING);
    bool fails = !machine_run_all(machine, harm->epilogue);

    machine_watch(machine, attention);
    harm->site = machine->trace.failure;
    harm->fault = machine->trace.fault;
    return fails && harm->site;
}

/* A sum that overflows would revert in the test, so it shows nothing. */
static bool add_up(const GArray *terms, bool early, struct machine *machine, Word *sum)
{
    for (guint i = 0; i < terms->len; i++) {
        const struct term *term = &g_array_index(terms, struct term, i);

        if (term->is_early != early)
            continue;
        Word number = term->call     ? machine_ask(machine, term->call)
                      : term->holder ? revm.balance(machine->evm, &term->holder->address)
                                     : term->constant;
        if (term->call && !revm.code(machine->evm, &term->call->to->address).size)
            return false;
        number = word_multiply(number, word_units(1, term->exponent));
        *sum = word_add(*sum, number);
        if (word_less(*sum, number))
            return false;
    }
    return true;
}

static bool breaks_expectation(const struct harm *harm, struct machine *machine)
{
    Word left = WORD_ZERO, right = WORD_ZERO;

    if (!machine_run_all(machine, harm->prelude) || !add_up(harm->left, true, machine, &left) ||
        !add_up(harm->right, true, machine, &right))
        return false;

    unsigned events = 0;
    FOR_EACH (const struct action, action, harm->attack) {
        if (!machine_run(machine, action))
            return false;
        events |= machine->trace.events;
    }
    if ((events ^ harm->events) & (EVENT_REENTERED | EVENT_UNPAID | EVENT_DESTROYED))
        return false;

    struct moment before = machine_now(machine);
    bool leaves = machine_run_all(machine, harm->epilogue);
    unsigned panic = panic_code(&machine->trace);
    if (!leaves && machine->trace.fault != harm->fault)
        return false;
    if (!leaves)
        machine_return_to(machine, before);
    if (harm->expectation == EXPECT_SUCCESS && harm->left->len)
        return !leaves && add_up(harm->right, false, machine, &right) && word_less(right, left);
    if (harm->expectation != EXPECT_AT_MOST)
        return harm->expectation == EXPECT_REFUSAL ||
               (!leaves && (harm->expectation == EXPECT_SUCCESS || panic == PANIC_ASSERT));
    return add_up(harm->left, false, machine, &left) &&
           add_up(harm->right, false, machine, &right) && word_less(right, left);
}

bool harm_shows(const struct harm *harm, struct machine *machine)
{
    struct moment before = machine_now(machine);
    bool shows = breaks_expectation(harm, machine);

    machine_return_to(machine, before);
    return shows;
}

GPtrArray *harm_script(const struct harm *harm)
{
    GPtrArray *script = script_copy(harm->prelude);

    script_add_all(script, harm->attack);
    return script;
}

bool admin_takes_part(const struct harm *harm)
{
    g_autoptr(GPtrArray) script = harm_script(harm);

    script_add_all(script, harm->epilogue);
    FOR_EACH (const struct action, action, script)
        if (action_is_by(action, SIDE_ADMIN))
            return true;
    return false;
}

bool harm_has_call_by(const struct harm *harm, enum side side)
{
    FOR_EACH (const struct action, action, harm->attack)
        if (action_is_by(action, side))
            return true;
    return false;
}

bool harm_trades(const struct harm *harm)
{
    FOR_EACH (const struct action, action, harm->attack)
        if (action->to->artifact->mock == MOCK_POOL)
            return true;
    return false;
}

bool harm_waits(const struct harm *harm)
{
    FOR_EACH (const struct action, action, harm->attack)
        if (action->wait)
            return true;
    return false;
}
