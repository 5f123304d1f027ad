#include "analysis/security/window.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/call.h"
#include "analysis/ir/value.h"
#include "analysis/security/authority.h"
#include "analysis/security/lock.h"

struct window {
    const struct step *call;
    GPtrArray *locks, *keyed_locks; /* the writes whose values are sure to stand */
    const struct step *release;     /* of a lock that is only presumed, or NULL */
    GPtrArray *counters;            /* of struct slot: the call reverts if one has changed */
    GHashTable *guards;             /* struct entry -> its guards_of */
};

static bool fails_in_window(const struct predicate *predicate, const void *context)
{
    const struct window *window = context;

    FOR_EACH (const struct step, lock, window->locks)
        if (fails_under(predicate, lock))
            return true;
    return window->release && wants_idle(predicate, window->release);
}

static bool stands_at(const struct step *lock, const struct step *call)
{
    FOR_EACH (const struct step, step, call->entry->steps) {
        bool may_change =
            step_writes_anywhere(step) ||
            (step->kind == STEP_WRITE && slots_overlap(step->place->slot, lock->place->slot));

        if (may_change && step != lock && step != call && step_reaches(lock, step) &&
            step_reaches_without(step, call, lock))
            return false;
    }
    return true;
}

/* Taking another lock of the same slot, or one for another key, releases nothing. */
static bool can_be_released(const struct step *lock, enum access trusted)
{
    FOR_EACH (const struct step, write, lock->place->slot->writes)
        if (write->entry->kind == ENTRY_EXTERNAL && write->access < trusted && !write->once &&
            !value_alike(write->value, lock->value) && !guard_of(write, fails_under, lock))
            return true;
    return false;
}

/* Old guards count the calls, and end with `require(counter == counterAtStart)`. */
static bool demands_unchanged(const struct predicate *predicate, const void *write)
{
    const struct step *increment = write;
    const struct value *now = predicate->left;

    return predicate->relation == EQUAL && now->kind == VALUE_STATE &&
           value_alike(now, increment->place) && now->step->index > increment->index &&
           !now->stored && value_same(predicate->right, increment->value);
}

static bool only_counts_up(const struct slot *slot)
{
    struct tally tally;

    FOR_EACH (const struct step, write, slot->writes)
        if (write->entry->kind == ENTRY_EXTERNAL && !write->once &&
            !(write_tallies(write, &tally) && tally.adds && value_is_number(tally.amount, 1)))
            return false;
    return true;
}

static void consider_lock(struct window *window, const struct step *write, enum access trusted)
{
    const struct slot *slot = write->place->slot;

    if (!write->place->count && type_bits(slot->type) && write->value->taint == FROM_STATE &&
        only_counts_up(slot) && guard_after(window->call, demands_unchanged, write))
        g_ptr_array_add(window->counters, (void *)slot);
    if (trusted < ACCESS_PRIVILEGED && !window->release) {
        const struct step *release = lock_release(write);

        if (release && !step_reaches(release, window->call))
            window->release = release;
    }
    if (!write_leaves_mark(write) || !stands_at(write, window->call))
        return;
    if (keyed_by(write->place, ~0U))
        g_ptr_array_add(window->keyed_locks, (void *)write);
    else if (!can_be_released(write, trusted))
        g_ptr_array_add(window->locks, (void *)write);
}

struct window *window_new(const struct step *call, enum access trusted)
{
    struct window *window = g_new(struct window, 1);

    *window =
        (struct window){call, g_ptr_array_new(), g_ptr_array_new(),
                        NULL, g_ptr_array_new(), g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    for (const struct step *step = call; step; step = step->dominator)
        if (step->kind == STEP_WRITE && !step->place->slot->is_unknown)
            consider_lock(window, step, trusted);
    return window;
}

void window_free(struct window *window)
{
    g_ptr_array_unref(window->locks);
    g_ptr_array_unref(window->keyed_locks);
    g_ptr_array_unref(window->counters);
    g_hash_table_unref(window->guards);
    g_free(window);
}

const struct step *window_shuts(struct window *window, const struct step *step)
{
    FOR_EACH (const struct slot, counter, window->counters)
        FOR_EACH (const struct step, write, counter->writes)
            if (write->entry == step->entry &&
                (step_dominates(write, step) || step_dominates(write, step->entry->end)))
                return write;
    if (!window->locks->len && !window->release)
        return NULL;

    const struct step **guards = g_hash_table_lookup(window->guards, step->entry);
    if (!guards) {
        guards = guards_of(step->entry, fails_in_window, window);
        g_hash_table_insert(window->guards, (void *)step->entry, guards);
    }
    return guards[step->index];
}

static bool has_keys_of(const struct value *state, const struct value *lock)
{
    for (unsigned i = 0; i < lock->count; i++) {
        bool is_shared =
            value_is(lock->operands[i], OP_MSG_SIG) && lock->step->entry == state->step->entry;

        for (unsigned j = 0; j < state->count; j++)
            is_shared |= value_alike(lock->operands[i], state->operands[j]);
        if (!is_shared)
            return false;
    }
    return true;
}

const struct step *window_shuts_key(const struct window *window, const struct value *state)
{
    const struct step *guard = NULL;

    FOR_EACH (const struct step, lock, window->keyed_locks)
        if (!guard && has_keys_of(state, lock->place))
            guard = guard_of(state->step, fails_under, lock);
    return guard;
}

const struct step *window_lock(const struct window *window, const struct slot *slot)
{
    FOR_EACH (const struct step, lock, window->locks)
        if (!slot || lock->place->slot == slot)
            return lock;
    return NULL;
}

static bool writes_a_mark(const struct step *write)
{
    return (write->value->taint == FROM_STATE && value_is(write->value, OP_NOT)) ||
           value_is_fixed(value_plain(write->value)) || value_is_caller(write->value) ||
           value_is(write->value, OP_CODESIZE);
}

bool write_is_locking(const struct step *write)
{
    FOR_EACH (const struct step, taking, write->place->slot->writes)
        if (taking->entry == write->entry && steps_share_path(taking, write) &&
            lock_release(taking))
            return true;
    if (!writes_a_mark(write))
        return false;
    FOR_EACH (const struct step, other, write->place->slot->writes)
        if ((step_reaches(other, write) || step_reaches(write, other)) && writes_a_mark(other) &&
            value_alike(other->place, write->place) && !value_alike(other->value, write->value))
            return true;
    return false;
}

bool entry_is_initializer(const struct entry *entry)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry)
        if (write->once && entry->end->once && write_appoints(write))
            return true;
    return false;
}
