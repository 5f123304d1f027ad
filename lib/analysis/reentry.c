#include "analysis/reentry.h"
#include "analysis/effects.h"
#include "analysis/flow.h"
#include "analysis/value.h"

/* The standard calls that must notify a recipient. */
#define NOTIFYING                                                                                  \
    "safeTransferFrom safeBatchTransferFrom safeMint send operatorSend transferAndCall"

static bool constructor_yields(const struct step *creation)
{
    const struct node *created = creation->call->function;

    if (!created || created->kind != NODE_CONTRACT)
        return true;

    struct contract *contract = constructor_model(creation->entry->contract->ast, created);
    const struct entry *constructor = contract->entries->pdata[0];
    bool yields = constructor->is_opaque;
    FOR_EACH (const struct step, step, constructor->steps)
        yields |= step_yields_control(step);
    contract_free(contract);
    return yields;
}

static bool is_given_outsider(const struct call *call)
{
    FOR_EACH (const struct value, argument, call->arguments)
        if (type_is_address(argument->type) && outsider_chooses(argument))
            return true;
    return false;
}

enum runner step_runner(const struct step *step)
{
    const struct call *call = step->call;

    if (!step_yields_control(step) || (call->kind == CALL_CREATE && !constructor_yields(step)))
        return RUNS_NOTHING;
    if (call->kind == CALL_CREATE)
        return is_given_outsider(call) || outsider_chooses(call->data) ? RUNS_OUTSIDER
                                                                       : RUNS_TRUSTED;
    if (outsider_chooses(call->receiver) ||
        (call_is_receiver_hook(call) && call->receiver->origins & FROM_ARGUMENT))
        return RUNS_OUTSIDER;
    if (call->kind == CALL_DELEGATE)
        return is_given_outsider(call) || outsider_chooses(call->data) ? RUNS_OUTSIDER : RUNS_HOOK;
    if (call->is_view || !is_given_outsider(call))
        return RUNS_TRUSTED;
    if (!call_is(call, NOTIFYING))
        return RUNS_HOOK;

    bool has_sender = call_is(call, "safeTransferFrom safeBatchTransferFrom operatorSend");
    return outsider_chooses(call_argument(call, has_sender)) ? RUNS_OUTSIDER : RUNS_HOOK;
}

struct window {
    const struct step *call;
    GPtrArray *locks, *keyed_locks; /* the writes whose values are sure to stand */
    GPtrArray *counters;            /* of struct slot: the call reverts if one has changed */
    GHashTable *guards;             /* struct entry -> its guards_of */
};

static bool is_fixed(const struct value *value)
{
    return value->kind == VALUE_CONSTANT || value_is(value, "this");
}

/* Whether a claim is false while `held` is what its side `state` reads. */
static bool fails_with(const struct claim *claim, const struct value *state,
                       const struct value *held)
{
    const struct value *other = state == claim->left ? claim->right : claim->left;

    if (value_alike(other, held) && is_fixed(other))
        return claim->relation == UNEQUAL || claim->relation == BELOW;
    if (value_is(held, "this") || value_is_caller(held))
        return claim->relation == EQUAL && value_is_number(other, 0);
    if (other->kind != VALUE_CONSTANT || held->kind != VALUE_CONSTANT)
        return false;
    if (claim->relation <= UNEQUAL)
        return claim->relation == EQUAL && other->number != held->number;
    return state == claim->left ? held->number > other->number : other->number > held->number;
}

static bool is_read_first(const struct value *state)
{
    FOR_EACH (const struct step, write, state->slot->writes)
        if (step_reaches(write, state->step))
            return false;
    return true;
}

static bool fails_under(const struct claim *claim, const void *write)
{
    const struct step *lock = write;
    const struct value *sides[] = {claim->left, claim->right};

    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        if (sides[i]->kind == VALUE_STATE && value_alike(sides[i], lock->place) &&
            fails_with(claim, sides[i], value_plain(lock->value)) && is_read_first(sides[i]))
            return true;
    return false;
}

static bool fails_under_any(const struct claim *claim, const void *locks)
{
    FOR_EACH (const struct step, lock, (const GPtrArray *)locks)
        if (fails_under(claim, lock))
            return true;
    return false;
}

static bool is_step(const struct step *step, const void *other)
{
    return step == other;
}

static bool stands_at(const struct step *lock, const struct step *call)
{
    FOR_EACH (const struct step, step, call->entry->steps) {
        bool may_change =
            step_writes_anywhere(step) ||
            (step->kind == STEP_WRITE && slots_overlap(step->place->slot, lock->place->slot));

        if (may_change && step != lock && step != call && step_reaches(lock, step) &&
            step_reaches_avoiding(step, call, is_step, lock))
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
static bool demands_unchanged(const struct claim *claim, const void *write)
{
    const struct step *increment = write;
    const struct value *now = claim->left;

    return claim->relation == EQUAL && now->kind == VALUE_STATE &&
           value_alike(now, increment->place) && now->step->index > increment->index &&
           !now->stored && value_same(claim->right, increment->value);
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
    const struct value *held = value_plain(write->value);
    const struct slot *slot = write->place->slot;

    if (!is_fixed(held) && !value_is_caller(held)) {
        if (!write->place->count && type_bits(slot->type) && only_counts_up(slot) &&
            guard_after(window->call, demands_unchanged, write))
            g_ptr_array_add(window->counters, (void *)slot);
    } else if (keyed_by(write->place, ~0U)) {
        if (stands_at(write, window->call))
            g_ptr_array_add(window->keyed_locks, (void *)write);
    } else if (stands_at(write, window->call) && !can_be_released(write, trusted)) {
        g_ptr_array_add(window->locks, (void *)write);
    }
}

struct window *window_new(const struct step *call, enum access trusted)
{
    struct window *window = g_new(struct window, 1);

    *window = (struct window){call, g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(),
                              g_hash_table_new_full(NULL, NULL, NULL, g_free)};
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
    if (!window->locks->len)
        return NULL;

    const struct step **guards = g_hash_table_lookup(window->guards, step->entry);
    if (!guards) {
        guards = guards_of(step->entry, fails_under_any, window->locks);
        g_hash_table_insert(window->guards, (void *)step->entry, guards);
    }
    return guards[step->index];
}

static bool has_keys_of(const struct value *state, const struct value *lock)
{
    for (unsigned i = 0; i < lock->count; i++) {
        bool is_shared = false;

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
    return is_fixed(value_plain(write->value)) || value_is_caller(write->value) ||
           value_is(write->value, "codesize");
}

bool write_is_locking(const struct step *write)
{
    if (!writes_a_mark(write))
        return false;
    FOR_EACH (const struct step, other, write->place->slot->writes)
        if ((step_reaches(other, write) || step_reaches(write, other)) && writes_a_mark(other) &&
            value_alike(other->place, write->place) && !value_alike(other->value, write->value))
            return true;
    return false;
}
