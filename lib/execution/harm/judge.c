#include "execution/harm/judge.h"

#include "execution/harm/funds.h"
#include "execution/harm/oracles.h"
#include "execution/harm/privilege.h"
#include "execution/harm/repetition.h"
#include "execution/harm/reverts.h"

#include <math.h>

static oracle *const ORACLES[HARM_KINDS] = {
    [HARM_GAIN] = shows_gain,
    [HARM_PRIVILEGE] = shows_privilege,
    [HARM_DESTRUCTION] = shows_destruction,
    [HARM_WRAP] = shows_wrap,
    [HARM_UNPAID] = shows_unpaid,
    [HARM_EXCESS] = shows_excess,
    [HARM_REPLAY] = shows_replay,
    [HARM_REPEAT] = shows_repeat,
    [HARM_BLOCKADE] = shows_blockade,
    [HARM_LOCK] = shows_lock,
    [HARM_TOTAL] = shows_broken_total,
    [HARM_DEAD_FUNCTION] = shows_dead_function,
    [HARM_ASSERTION] = shows_failed_assertion,
};

const struct visit *last_visit(const struct harm *harm)
{
    return harm->visits->pdata[harm->visits->len - 1];
}

const struct visit *attacker_ends_with(const struct harm *harm, unsigned events)
{
    const struct visit *last = last_visit(harm);

    return action_is_by(last->action, SIDE_ATTACKER) && (last->trace.events & events) == events
               ? last
               : NULL;
}

void replay_prelude(const struct court *court, const struct harm *harm)
{
    machine_return_to(court->guesser->machine, court->start);
    machine_run_all(court->guesser->machine, harm->prelude);
}

void replay_all(const struct court *court, const struct harm *harm)
{
    replay_prelude(court, harm);
    machine_run_all(court->guesser->machine, harm->attack);
}

void replay_without_attacker(const struct court *court, const struct harm *harm)
{
    struct machine *machine = court->guesser->machine;

    replay_prelude(court, harm);
    FOR_EACH (const struct action, action, harm->attack)
        if (action_is_by(action, SIDE_ATTACKER) || !machine_run(machine, action))
            machine->time += action->wait;
}

static bool is_misled_by_stub(const struct harm *harm)
{
    FOR_EACH (const struct visit, visit, harm->visits)
        if (visit->trace.events & EVENT_ASKED_STUB)
            return true;
    return false;
}

/* The attack begins with the attacker's first action, and at the latest with the last one. Actions
 * that fail are left out, so that one cut may take others with it. */
static struct harm *judge(const struct court *court, enum harm_kind kind, const GPtrArray *script)
{
    struct machine *machine = court->guesser->machine;
    g_autoptr(Harm) harm = harm_new(kind, machine->world);
    bool ends_in_failure = kind == HARM_DEAD_FUNCTION || kind == HARM_ASSERTION;

    machine_return_to(machine, court->start);
    for (guint i = 0; i < script->len; i++) {
        const struct action *action = script->pdata[i];
        bool is_last = i + 1 == script->len;

        if (is_last && (ends_in_failure || kind == HARM_BLOCKADE))
            script_add(harm->epilogue, action);
        else if (!ends_in_failure &&
                 (is_last || harm->attack->len || action_is_by(action, SIDE_ATTACKER)))
            harm_strike(harm, machine, action);
        else if (machine_run(machine, action))
            script_add(harm->prelude, action);
    }

    bool is_harm = (harm->attack->len || harm->epilogue->len) && !is_misled_by_stub(harm) &&
                   ORACLES[kind](court, harm);
    machine_return_to(machine, court->start);
    return is_harm && harm->site && harm_shows(harm, machine) ? g_steal_pointer(&harm) : NULL;
}

static GPtrArray *whole_script(const struct harm *harm)
{
    GPtrArray *script = harm_script(harm);

    if (harm->kind != HARM_LOCK)
        script_add_all(script, harm->epilogue);
    return script;
}

/* 363.885 becomes 300, and then a user's 100, which is easier to read and may assume less. */
static bool round_amounts(struct action *action)
{
    struct abi_value leaves[LEAF_LIMIT];
    bool has_changed = false;

    for (unsigned i = abi_leaves(action_arguments(action), leaves, LEAF_LIMIT); i-- > 0;) {
        Word number = word_read(leaves[i].at);

        if (leaves[i].type->kind != ABI_UINT || word_width(number) < 48 || word_width(number) > 128)
            continue;

        Word unit = word_units(1, (unsigned)log10(word_to_double(number) * (1 - 1e-9)));
        Word round = word_multiply(word_divide(number, unit), unit);

        if (word_equal(round, number) && word_less(word_units(STAKE, 18), number))
            round = word_units(STAKE, 18);
        word_write(round, (uint8_t *)leaves[i].at);
        has_changed |= !word_equal(round, number);
    }
    return has_changed;
}

static struct harm *judge_with(const struct court *court, enum harm_kind kind, GPtrArray *script,
                               guint position, const struct action *action)
{
    g_ptr_array_insert(script, (int)position, action_ref(action));

    struct harm *harm = judge(court, kind, script);
    g_ptr_array_remove_index(script, position);
    return harm;
}

/* Without the action; else with it in a plainer place, without its wait, or with round numbers. */
static struct harm *simplify(const struct court *court, const struct harm *harm, guint position)
{
    g_autoptr(GPtrArray) script = whole_script(harm);
    g_autoptr(Action) action = g_ptr_array_steal_index(script, position);
    enum harm_kind kind = harm->kind;

    /* An oracle put it there, and would again. */
    if (action->kind == ACTION_FUND)
        return NULL;

    g_autoptr(Action) prompt = action_copy(action), round = action_copy(action);
    struct harm *simpler = judge(court, kind, script);
    bool is_attack = position >= harm->prelude->len;

    /* A victim's call that may as well come first is not front-run. */
    if (!simpler && kind == HARM_GAIN && position > harm->prelude->len &&
        action_is_by(action, SIDE_USER))
        simpler = judge_with(court, kind, script, harm->prelude->len, action);

    /* A call that does as well before or after the others needs no re-entry. */
    for (guint later = position; !simpler && action->inner && later <= script->len; later++)
        simpler = judge_with(court, kind, script, later, action->inner);

    prompt->wait = 0;
    if (!simpler && action->wait)
        simpler = judge_with(court, kind, script, position, prompt);
    if (!simpler && is_attack && !action->inner && round_amounts(round))
        simpler = judge_with(court, kind, script, position, round);
    return simpler;
}

static guint length_of(const struct harm *harm)
{
    return harm->prelude->len + harm->attack->len +
           (harm->kind == HARM_LOCK ? 0 : harm->epilogue->len);
}

struct harm *convict(const struct court *court, enum harm_kind kind, const GPtrArray *script)
{
    g_autoptr(Harm) harm = judge(court, kind, script);

    for (bool has_shrunk = harm; has_shrunk;) {
        has_shrunk = false;
        for (guint i = length_of(harm); i-- > 0;) {
            struct harm *simpler = i < length_of(harm) ? simplify(court, harm, i) : NULL;

            if (!simpler)
                continue;
            harm_unref(harm);
            harm = simpler;
            has_shrunk = true;
        }
    }

    /* These search for exits, which is too slow to do at each cut. */
    if (harm && kind == HARM_GAIN)
        harm->is_owed = gain_is_owed(court, harm);
    bool stands = harm && (kind != HARM_LOCK || lock_has_no_way_round(court, harm));
    machine_return_to(court->guesser->machine, court->start);
    return stands ? g_steal_pointer(&harm) : NULL;
}
