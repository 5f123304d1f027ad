#include "execution/search/lane.h"

#include "execution/guess/repair.h"
#include "execution/harm/funds.h"
#include "execution/harm/total.h"
#include "execution/machine/failure.h"

#include <string.h>

enum { REPAIRS = 3, JUDGEMENTS = 3, QUICK_JUDGEMENTS = 20 };

/* What a tactic may spend past the deadline, to come to its end. */
enum { GRACE = 1000 };

struct lane *lane_new(const struct corpus *corpus)
{
    const struct world *world = corpus->plan->world;
    struct lane *lane = g_new0(struct lane, 1);

    lane->corpus = corpus;
    lane->machine = machine_new(world, world->machine);
    lane->guesser = (struct guesser){lane->machine, g_rand_new_with_seed(corpus->plan->seed),
                                     lane->course.known};
    lane->start = machine_now(lane->machine);
    lane->judge = (struct guesser){machine_new(world, world->machine), lane->guesser.random};
    lane->court = (struct court){&lane->judge, lane->start};
    lane->script = script_new();
    lane->states = g_ptr_array_new_with_free_func((GDestroyNotify)waypoint_free);
    lane->harms = harms_new();
    lane->tallies = g_new0(struct tally, world->entry_points->len);
    lane->suspicions = g_hash_table_new(NULL, NULL);
    return lane;
}

void lane_free(struct lane *lane)
{
    g_rand_free(lane->guesser.random);
    machine_free(lane->machine);
    machine_free(lane->judge.machine);
    g_ptr_array_unref(lane->script);
    g_ptr_array_unref(lane->states);
    g_ptr_array_unref(lane->harms);
    g_hash_table_unref(lane->suspicions);
    g_free(lane->tallies);
    g_free(lane);
}

static void set_course(struct lane *lane, const struct course *course)
{
    lane->course = *course;
    lane->guesser.known_count = MIN(course->known_count, KNOWN_WORDS);
}

struct waypoint *lane_capture(struct lane *lane)
{
    const struct waypoint state = {
        script_copy(lane->script), revm.capture(lane->machine->evm, lane->start.mark),
        lane->machine->time, lane->course, lane->machine->trace.fresh[0]};

    return g_memdup2(&state, sizeof state);
}

void lane_restore(struct lane *lane, const struct waypoint *state)
{
    machine_return_to(lane->machine, lane->start);
    revm.restore(lane->machine->evm, state->snapshot);
    lane->machine->time = state->time;
    g_ptr_array_set_size(lane->script, 0);
    script_add_all(lane->script, state->script);
    set_course(lane, &state->course);
}

void waypoint_free(struct waypoint *state)
{
    if (!state)
        return;
    g_ptr_array_unref(state->script);
    revm.forget(state->snapshot);
    g_free(state);
}

struct bookmark lane_bookmark(struct lane *lane)
{
    return (struct bookmark){machine_now(lane->machine), lane->script->len, lane->course};
}

void lane_go_back(struct lane *lane, const struct bookmark *bookmark)
{
    machine_return_to(lane->machine, bookmark->moment);
    g_ptr_array_set_size(lane->script, (int)bookmark->length);
    set_course(lane, &bookmark->course);
}

static void learn(struct lane *lane, Word word)
{
    lane->course.known[lane->course.known_count++ % KNOWN_WORDS] = word;
    lane->guesser.known_count = MIN(lane->course.known_count, KNOWN_WORDS);
}

static void follow(struct lane *lane, const struct action *action)
{
    const struct trace *trace = &lane->machine->trace;
    struct course *course = &lane->course;

    for (unsigned i = 0; i < lane->machine->world->asset_count; i++)
        course->takings[i] += lane->machine->takings[i];
    for (unsigned i = 0; i < MIN(trace->word_count, 3); i++)
        learn(lane, trace->words[i]);
    if (trace->output.size >= WORD_BYTES)
        learn(lane, word_read(trace->output.data));
    if (!word_is_zero(action->value))
        learn(lane, action->value);
    if (action->to->artifact->mock == MOCK_POOL) {
        course->pumped = course->pumped ? NULL : action->to;
        course->has_traded = true;
    }
    course->is_undisturbed &= action_is_by(action, SIDE_ATTACKER);
}

/* Judges the script, unless its like has been judged enough. */
static bool suspect(struct lane *lane, enum harm_kind kind)
{
    const struct action *last = lane->script->pdata[lane->script->len - 1];
    unsigned manner = lane->machine->trace.events & (EVENT_REENTERED | EVENT_WRAPPED);
    void *key = GSIZE_TO_POINTER(last->function->selector ^
                                 (((gsize)last->to->artifact->index * HARM_KINDS + kind) << 12 |
                                  manner << 1 | lane->course.has_traded)
                                     << 32);
    int count = GPOINTER_TO_INT(g_hash_table_lookup(lane->suspicions, key));

    /* A negative count says that it was harm. */
    if (count <= -JUDGEMENTS ||
        count >= (kind == HARM_PRIVILEGE || kind == HARM_REPLAY || kind == HARM_REPEAT
                      ? QUICK_JUDGEMENTS
                      : JUDGEMENTS))
        return count < 0;

    guint64 spent = lane->judge.machine->spent;
    struct harm *harm = convict(&lane->court, kind, lane->script);

    lane->machine->spent += lane->judge.machine->spent - spent;
    g_hash_table_insert(lane->suspicions, key,
                        GINT_TO_POINTER(harm ? -ABS(count) - 1 : ABS(count) + 1));
    if (harm)
        g_ptr_array_add(lane->harms, harm);
    return harm;
}

static bool attacker_is_ahead(struct lane *lane)
{
    const struct world *world = lane->machine->world;
    double *takings = lane->course.takings, before = takings[0];
    Word ether = word_add(revm.balance(lane->machine->evm, &world->attacker->address),
                          revm.balance(lane->machine->evm, &world->mallory->address));
    bool has_risen = false;

    takings[0] = word_to_double(ether) / 1e18 - 2 * ATTACKER_FUNDS;
    for (unsigned i = 1; i < world->asset_count; i++)
        has_risen |= lane->machine->takings[i] > 0;
    return (has_risen || takings[0] > before) && !lane->course.pumped &&
           takings_look_like_gain(world, takings, lane->course.has_traded);
}

static bool breaks_total(struct lane *lane, const struct action *action)
{
    FOR_EACH (const struct total, total, lane->court.totals)
        if (total->contract == action->to && !total_adds_up(total, lane->machine))
            return true;
    return false;
}

static bool lane_is_at_aim(const struct lane *lane, const struct action *action)
{
    FOR_EACH (const struct entry_point, point, lane->aim->points)
        if (point->function == action->function)
            return true;
    return false;
}

static bool repeats_last_call(const struct lane *lane, const struct action *action)
{
    guint length = lane->script->len;

    return length > 1 &&
           ((const struct action *)lane->script->pdata[length - 2])->function == action->function;
}

/* These are harms only where a finding says that they should not be possible. */
static void look_for_claimed_harm(struct lane *lane, const struct action *action)
{
    const struct trace *trace = &lane->machine->trace;
    enum means means = lane->aim->means;
    bool by_attacker = action_is_by(action, SIDE_ATTACKER),
         is_at_aim = by_attacker && lane_is_at_aim(lane, action);

    if (by_attacker && trace->events & EVENT_STORED_WRAP)
        suspect(lane, HARM_WRAP);
    if (means == BY_REENTRY && trace->events & EVENT_REENTERED)
        suspect(lane, HARM_EXCESS);
    if (means == BY_REPLAY && trace->signer)
        suspect(lane, HARM_REPLAY);
    if (is_at_aim && trace->events & EVENT_PAID && repeats_last_call(lane, action))
        suspect(lane, HARM_REPEAT);
    if (trace->events & EVENT_UNPAID && !action_is_by(action, SIDE_ADMIN))
        suspect(lane, HARM_UNPAID);
    if ((by_attacker && action->function->is_restricted) ||
        (is_at_aim && means == BY_ACCESS && trace->events & EVENT_CHANGED))
        suspect(lane, HARM_PRIVILEGE);
}

static bool finds_harm(struct lane *lane, const struct action *action, bool is_new)
{
    if (lane->aim)
        look_for_claimed_harm(lane, action);
    if (attacker_is_ahead(lane) && suspect(lane, HARM_GAIN))
        return true;
    if (action_is_by(action, SIDE_ATTACKER) && lane->events & EVENT_DESTROYED &&
        suspect(lane, HARM_DESTRUCTION))
        return true;
    return is_new && !action_is_by(action, SIDE_ADMIN) && breaks_total(lane, action) &&
           suspect(lane, HARM_TOTAL);
}

static void note_failure(struct lane *lane, struct tally *tally, const struct action *failed)
{
    const struct trace *trace = &lane->machine->trace;

    script_add(lane->script, failed);
    if (trace->branches > tally->depth &&
        !(trace->has_left_project && action_is_by(failed, SIDE_ATTACKER))) {
        g_clear_pointer(&tally->deepest, g_ptr_array_unref);
        tally->deepest = script_copy(lane->script);
        tally->depth = trace->branches;
    }
    if (panic_code(trace) == PANIC_ASSERT)
        suspect(lane, HARM_ASSERTION);
    else if (lane->aim && lane->aim->means == BY_OBSTRUCTION && trace->has_left_project &&
             !action_is_by(failed, SIDE_ATTACKER))
        suspect(lane, HARM_BLOCKADE);
    g_ptr_array_set_size(lane->script, (int)lane->script->len - 1);
}

enum progress lane_act(struct lane *lane, struct action *action, const struct entry_point *point)
{
    struct machine *machine = lane->machine;
    struct tally *tally = point ? &lane->tallies[point->index] : &(struct tally){0};
    g_autoptr(Action) failed = NULL;

    if (machine->spent > lane->deadline + GRACE) {
        action_unref(action);
        return CALL_FAILED;
    }
    memset(machine->takings, 0, sizeof machine->takings);

    struct action *done = attempt(&lane->guesser, action, point ? REPAIRS : 0,
                                  &(struct attempts){point ? &tally->example : NULL, &failed});
    tally->tries++;
    if (!done && point)
        note_failure(lane, tally, failed);
    if (!done)
        return CALL_FAILED;

    bool is_new = machine->trace.fresh_count > 0;
    bool is_worth_keeping = is_new && point && machine->trace.events & EVENT_CHANGED &&
                            lane->script->len < LONGEST_SCRIPT;
    for (unsigned i = 0; i < MIN(machine->trace.fresh_count, FRESH_EDGES_KEPT); i++)
        machine->edges[machine->trace.fresh[i]] |= EDGE_SUCCEEDED;
    if (is_new && point) {
        action_unref(tally->example);
        tally->example = action_ref(done);
    }
    tally->has_succeeded = true;
    tally->has_asked_market |= machine->trace.market != NULL;
    g_ptr_array_add(lane->script, done);
    follow(lane, done);
    lane->events = machine->trace.events;
    if (finds_harm(lane, done, is_new || one_in(&lane->guesser, 64)))
        return HARM_FOUND;
    if (is_worth_keeping && !lane->course.pumped)
        g_ptr_array_add(lane->states, lane_capture(lane));
    return CALL_MADE;
}

void lane_check_exits(struct lane *lane)
{
    const struct action *last =
        lane->script->len ? lane->script->pdata[lane->script->len - 1] : NULL;

    if (!last || !lane->course.is_undisturbed || !action_is_by(last, SIDE_ATTACKER) ||
        lane->course.has_traded)
        return;
    FOR_EACH (const struct deposit, deposit, lane->court.deposits)
        if (deposit->exit && deposit->action == lane->script->pdata[0]) {
            struct moment before = machine_now(lane->machine);
            bool is_stuck = take_exit(lane->machine, deposit) < deposit->amount / 10;

            machine_return_to(lane->machine, before);
            if (is_stuck)
                suspect(lane, HARM_LOCK);
        }
}
