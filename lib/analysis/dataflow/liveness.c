#include "analysis/dataflow/liveness.h"

#include "analysis/dataflow/guard.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/call.h"
#include "analysis/ir/value.h"

const struct value *entry_relies_on(const struct entry *entry,
                                    bool (*test)(const struct value *, const void *),
                                    const void *context)
{
    FOR_EACH (const struct value, value, entry->values)
        if (value->matters && test(value, context))
            return value;
    return NULL;
}

static bool reads(const struct value *value, const void *slot)
{
    return value->kind == VALUE_STATE && !value->slot->is_unknown &&
           slots_overlap(value->slot, slot);
}

const struct value *entry_relies_on_slot(const struct entry *entry, const struct slot *slot)
{
    return entry_relies_on(entry, reads, slot);
}

static void mark(GPtrArray *pending, const struct value *value)
{
    if (value && !value->matters) {
        ((struct value *)value)->matters = true;
        g_ptr_array_add(pending, (void *)value);
    }
}

/* SafeMath's `a + b >= a`. */
static bool tests_for_overflow(const struct predicate *predicate, const void *unused)
{
    const struct value *sum = predicate->right;

    (void)unused;
    return predicate->relation >= BELOW && value_is(sum, OP_ADD) &&
           (value_same(sum->operands[0], predicate->left) ||
            value_same(sum->operands[1], predicate->left));
}

/* A sum that is read before a call and written after it wipes out what happened meanwhile. */
static bool yields_between(const struct step *read, const struct step *write)
{
    for (unsigned i = read->index; i < write->index; i++)
        if (step_yields_control(write->entry->steps->pdata[i]))
            return true;
    return false;
}

/* A debit from an account keeps the old balance live, since it reverts, or should, if that is too
 * small. */
static void mark_uses(GPtrArray *pending, const struct step *step)
{
    struct tally tally;

    if (step->kind == STEP_WRITE) {
        bool only_counts = write_tallies(step, &tally) && (tally.adds || !step->place->count) &&
                           !yields_between(tally.before->step, step);
        mark(pending, only_counts ? tally.amount : step->value);
        mark(pending, step->place);
    } else if (step->kind == STEP_DESTROY ||
               (step->kind == STEP_CHECK && !check_mentions(step, tests_for_overflow, NULL))) {
        mark(pending, step->value);
    } else if (step->call) {
        const struct value *parts[] = {step->call->receiver, step->call->ether, step->call->data};

        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
            mark(pending, parts[i]);
        FOR_EACH (const struct value, argument, step->call->arguments)
            mark(pending, argument);
    }
}

void mark_live_values(const struct entry *entry)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();

    FOR_EACH (const struct step, step, entry->steps)
        mark_uses(pending, step);
    FOR_EACH (const struct value, result, entry->results)
        mark(pending, result);
    while (pending->len) {
        const struct value *value = g_ptr_array_steal_index(pending, pending->len - 1);

        mark(pending, value->stored);
        for (unsigned i = 0; i < value->count; i++)
            mark(pending, value->operands[i]);
    }
}
