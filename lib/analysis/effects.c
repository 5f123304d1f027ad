#include "analysis/effects.h"
#include "analysis/flow.h"
#include "analysis/markets.h"
#include "analysis/value.h"

static const struct value *uncast(const struct value *value)
{
    while (value_is(value, "cast"))
        value = value->operands[0];
    return value;
}

bool write_tallies(const struct step *write, struct tally *tally)
{
    const struct value *sum = uncast(write->value);
    bool adds = value_is(sum, "+");

    if (write->kind != STEP_WRITE || (!adds && !value_is(sum, "-")) || sum->count != 2)
        return false;
    for (unsigned i = 0; i <= adds; i++) {
        const struct value *before = uncast(sum->operands[i]);

        if (before->kind == VALUE_STATE && value_alike(before, write->place)) {
            *tally = (struct tally){before, sum->operands[!i], adds};
            return true;
        }
    }
    return false;
}

bool step_is_effect(const struct step *step)
{
    if (step->call)
        return step->call->ether || (step_yields_control(step) && !step->call->is_view);
    return step->kind == STEP_WRITE || step->kind == STEP_DESTROY || step->kind == STEP_UNKNOWN;
}

bool step_pays_out(const struct step *step, struct payment *payment)
{
    return step_pays(step, payment) && !payment->from;
}

bool step_collects(const struct step *step, struct payment *payment)
{
    return step_pays(step, payment) && payment->from;
}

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

bool write_debits(const struct step *write)
{
    struct tally tally;

    if (write_tallies(write, &tally))
        return !tally.adds;
    return value_is_number(write->value, 0) && type_bits(write->place->slot->type) &&
           entry_relies_on_slot(write->entry, write->place->slot);
}

static bool is_named(const struct value *value, const void *name)
{
    return value_is(value, name);
}

bool entry_is_paid(const struct entry *entry)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (step_collects(step, &payment))
            return true;
    return entry_relies_on(entry, is_named, "msg.value") != NULL;
}

bool keyed_by(const struct value *place, unsigned origins)
{
    for (unsigned i = 0; i < place->count; i++)
        if (place->operands[i]->origins & origins)
            return true;
    return false;
}

bool keyed_by_address(const struct value *place)
{
    for (unsigned i = 0; i < place->count; i++)
        if (type_is_address(place->operands[i]->type))
            return true;
    return false;
}

bool entry_calls_out(const struct entry *entry)
{
    FOR_EACH_STEP (call, STEP_CALL, entry)
        if (step_is_effect(call))
            return true;
    return false;
}

bool is_own_balance(const struct value *value)
{
    return value->origins & FROM_BALANCE && value_is(value_plain(balance_holder(value)), "this");
}

static void mark(GPtrArray *pending, const struct value *value)
{
    if (value && !value->matters) {
        ((struct value *)value)->matters = true;
        g_ptr_array_add(pending, (void *)value);
    }
}

/* SafeMath's `a + b >= a`. */
static bool tests_for_overflow(const struct claim *claim, const void *unused)
{
    const struct value *sum = claim->right;

    (void)unused;
    return claim->relation >= BELOW && value_is(sum, "+") &&
           (value_same(sum->operands[0], claim->left) || value_same(sum->operands[1], claim->left));
}

/* A sum that is read before a call and written after it wipes out what happened meanwhile. */
static bool yields_between(const struct step *read, const struct step *write)
{
    for (unsigned i = read->index; i < write->index; i++)
        if (step_yields_control(write->entry->steps->pdata[i]))
            return true;
    return false;
}

/* A debit from an account's balance reverts, or should, if that is too small: it decides. */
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

void settle_uses(const struct entry *entry)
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
