#include "analysis/dataflow/value_numbering.h"

#include "analysis/ir/call.h"
#include "analysis/ir/cfg.h"
#include "analysis/ir/hash.h"

static bool may_change(const struct step *step, const struct slot *slot)
{
    return step->kind != STEP_WRITE || slots_overlap(step->place->slot, slot);
}

/* Two reads of a place agree if the last change that can reach them is the same, and so is the
 * loop that may change it again. `changes` are the steps that write or yield control. */
static void number_state(struct value *state, const GPtrArray *changes)
{
    const struct step *read = state->step, *last = NULL, *loop = NULL;
    guint64 place = state->value_number;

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
    state->value_number = hash_mix(hash_mix(place, GPOINTER_TO_SIZE(last)), GPOINTER_TO_SIZE(loop));
    if (last && last->kind == STEP_WRITE && last->place->value_number == place &&
        step_dominates(last, read) && (!loop || last->index > loop->index)) {
        state->stored = last->value;
        state->value_number = last->value->value_number;
    }
}

void number_values(struct entry *entry)
{
    g_autoptr(GPtrArray) changes = g_ptr_array_new();

    FOR_EACH (struct step, step, entry->steps)
        if (step->kind == STEP_WRITE || step->kind == STEP_UNKNOWN || step_yields_control(step))
            g_ptr_array_add(changes, step);
    FOR_EACH (struct value, value, entry->values) {
        value->value_number = value_hash(value, true);
        if (value->kind == VALUE_STATE)
            number_state(value, changes);
    }
}
