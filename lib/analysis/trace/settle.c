/* What can be known only once a whole graph stands: which steps matter, reachability,
 * which reads give the same value, and what flows through storage from one call to the next. */
#include "analysis/effects.h"
#include "analysis/flow.h"
#include "analysis/trace/tracer.h"
#include "analysis/value.h"

static void mark_completing(const struct entry *entry, bool *completes)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();

    completes[0] = true;
    if (entry->end)
        g_ptr_array_add(pending, (void *)entry->end);
    while (pending->len) {
        const struct step *step = g_ptr_array_steal_index(pending, pending->len - 1);

        completes[step->index] = true;
        for (int i = 0; i < 2; i++)
            if (step->before[i] && !completes[step->before[i]->index])
                g_ptr_array_add(pending, (void *)step->before[i]);
    }
}

static void drop_reverting(struct entry *entry)
{
    g_autofree bool *completes = g_new0(bool, entry->steps->len);
    int values = 0, steps = 0;

    mark_completing(entry, completes);
    FOR_EACH (struct value, value, entry->values)
        if (value->step && completes[value->step->index])
            entry->values->pdata[value->index = values++] = value;
        else
            value->step = NULL;
    FOR_EACH (struct step, step, entry->steps) {
        for (int i = 0; i < 2; i++)
            if (step->after[i] && !completes[step->after[i]->index])
                step->after[i] = NULL;
        if (!step->after[0]) {
            step->after[0] = step->after[1];
            step->after[1] = NULL;
        }
    }
    FOR_EACH (struct step, step, entry->steps)
        if (completes[step->index])
            entry->steps->pdata[step->index = steps++] = step;
    g_ptr_array_set_size(entry->values, values);
    g_ptr_array_set_size(entry->steps, steps);
}

/* Assembly's memory and a loop's condition are not tied to a path, and may hold dropped values. */
static void forget_dropped(struct entry *entry)
{
    const struct value *zero = entry->values->pdata[0];

    FOR_EACH (struct value, value, entry->values)
        for (unsigned i = 0; i < value->count; i++)
            if (!value->operands[i]->step)
                value->operands[i] = zero;
    FOR_EACH (struct step, step, entry->steps) {
        if (step->value && !step->value->step)
            step->value = zero;
        for (unsigned i = 0; step->call && i < step->call->arguments->len; i++)
            if (!((struct value *)step->call->arguments->pdata[i])->step)
                step->call->arguments->pdata[i] = (void *)zero;
    }
    FOR_EACH (struct frame, frame, entry->frames) {
        GPtrArray *lists[] = {frame->arguments, frame->results};

        for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
            for (unsigned i = 0; i < lists[list]->len; i++)
                if (!((struct value *)lists[list]->pdata[i])->step)
                    lists[list]->pdata[i] = (void *)zero;
    }
}

static void find_requirements(struct entry *entry)
{
    FOR_EACH (struct step, step, entry->steps) {
        step->required = step->kind == STEP_CHECK && !step->before[0]->after[1];
        entry->is_opaque |= step->kind == STEP_UNKNOWN;
    }
}

static void find_reach(struct entry *entry)
{
    size_t words = entry->steps->len / 64 + 1;

    entry->reach = pool_alloc(entry->contract->pool, entry->steps->len * words * sizeof(guint64));
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned index = entry->steps->len; index-- > 0;) {
            const struct step *step = entry->steps->pdata[index];
            guint64 *row = entry->reach + index * words;

            for (int i = 0; i < 2 && step->after[i]; i++) {
                unsigned next = step->after[i]->index;

                row[next / 64] |= (guint64)1 << next % 64;
                for (size_t word = 0; word < words; word++) {
                    changed |= (entry->reach[next * words + word] & ~row[word]) != 0;
                    row[word] |= entry->reach[next * words + word];
                }
            }
        }
    }
}

static bool may_change(const struct step *step, const struct slot *slot)
{
    return step->kind != STEP_WRITE || slots_overlap(step->place->slot, slot);
}

/* Two reads of a place agree if the last change that can reach them is the same, and so is the
 * loop that may change it again. `changes` are the steps that write or yield control. */
static void date_state(struct value *state, const GPtrArray *changes)
{
    const struct step *read = state->step, *last = NULL, *loop = NULL;
    guint64 place = state->identity;

    FOR_EACH (const struct step, change, changes) {
        if (!may_change(change, state->slot) || !step_reaches(change, read))
            continue;
        if (change->index < read->index) {
            last = change;
            continue;
        }

        const struct step *around = read->loop;
        while (around && !step_in_loop(change, around))
            around = around->loop;
        if (around && (!loop || around->index > loop->index))
            loop = around;
    }
    state->identity = hash_mix(hash_mix(place, GPOINTER_TO_SIZE(last)), GPOINTER_TO_SIZE(loop));
    if (last && last->kind == STEP_WRITE && last->place->identity == place &&
        step_dominates(last, read) && (!loop || last->index > loop->index)) {
        state->stored = last->value;
        state->identity = last->value->identity;
    }
}

static void find_identities(struct entry *entry)
{
    g_autoptr(GPtrArray) changes = g_ptr_array_new();

    FOR_EACH (struct step, step, entry->steps)
        if (step->kind == STEP_WRITE || step->kind == STEP_UNKNOWN || step_yields_control(step))
            g_ptr_array_add(changes, step);
    FOR_EACH (struct value, value, entry->values) {
        value->identity = value_hash(value, true);
        if (value->kind == VALUE_STATE)
            date_state(value, changes);
    }
}

static bool is_boundary(const struct value *value)
{
    return (value->kind != VALUE_OPERATION && value->kind != VALUE_MERGE) ||
           value_is(value, "balance");
}

/* Whether anything changed. A loop may need several rounds. */
static bool spread_origins(const struct entry *entry)
{
    bool changed = false;

    FOR_EACH (struct value, value, entry->values) {
        unsigned origins = value->origins | (value->stored ? value->stored->origins : 0);
        unsigned influences = value->influences;

        for (unsigned i = 0; i < value->count; i++) {
            origins |= is_boundary(value) ? 0 : value->operands[i]->origins;
            influences |= value->operands[i]->influences;
        }
        influences |= origins | (value->kind == VALUE_STATE ? value->slot->origins : 0);
        changed |= origins != value->origins || influences != value->influences;
        value->origins = origins;
        value->influences = influences;
    }
    return changed;
}

void settle_entry(struct entry *entry)
{
    drop_reverting(entry);
    forget_dropped(entry);
    find_requirements(entry);
    find_reach(entry);
    find_identities(entry);
    settle_uses(entry);
}

static void index_access(const struct contract *contract, const struct step *step)
{
    const struct slot *touched = step->place->slot;

    FOR_EACH (struct slot, slot, contract->slots)
        if (slot->root == touched->root && slots_overlap(slot, touched))
            g_ptr_array_add(step->kind == STEP_READ ? slot->reads : slot->writes, (void *)step);
}

void settle_contract(struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH (const struct step, step, entry->steps)
            if (step->place)
                index_access(contract, step);

    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (const struct entry, entry, contract->entries)
            changed |= spread_origins(entry);
        FOR_EACH (struct slot, slot, contract->slots)
            FOR_EACH (const struct step, write, slot->writes)
                slot->origins |= write->value->influences;
    }
}
