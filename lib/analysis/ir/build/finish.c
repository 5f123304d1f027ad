#include "analysis/ir/build/finish.h"

#include "sys/arena.h"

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
            if (step->predecessors[i] && !completes[step->predecessors[i]->index])
                g_ptr_array_add(pending, (void *)step->predecessors[i]);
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
            if (step->successors[i] && !completes[step->successors[i]->index])
                step->successors[i] = NULL;
        if (!step->successors[0]) {
            step->successors[0] = step->successors[1];
            step->successors[1] = NULL;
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
        step->required = step->kind == STEP_CHECK && !step->predecessors[0]->successors[1];
        entry->is_opaque |= step->kind == STEP_UNKNOWN;
    }
}

static void compute_reachability(struct entry *entry)
{
    size_t words = entry->steps->len / 64 + 1;

    entry->reach = arena_alloc(entry->contract->arena, entry->steps->len * words * sizeof(guint64));
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned index = entry->steps->len; index-- > 0;) {
            const struct step *step = entry->steps->pdata[index];
            guint64 *row = entry->reach + index * words;

            for (int i = 0; i < 2 && step->successors[i]; i++) {
                unsigned next = step->successors[i]->index;

                row[next / 64] |= (guint64)1 << next % 64;
                for (size_t word = 0; word < words; word++) {
                    changed |= (entry->reach[next * words + word] & ~row[word]) != 0;
                    row[word] |= entry->reach[next * words + word];
                }
            }
        }
    }
}

void finish_cfg(struct entry *entry)
{
    drop_reverting(entry);
    forget_dropped(entry);
    find_requirements(entry);
    compute_reachability(entry);
}
