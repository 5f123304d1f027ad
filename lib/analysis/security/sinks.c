#include "analysis/security/sinks.h"

#include "analysis/dataflow/guard.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/value.h"
#include "analysis/security/effects.h"
#include "analysis/standards/payments.h"

static bool prices_a_payment(const struct predicate *predicate, const void *slot)
{
    return (predicate->left->taint | predicate->right->taint) & FROM_PAYMENT &&
           (value_reading(predicate->left, slot) || value_reading(predicate->right, slot));
}

static bool moves_money_by(const struct step *step, const struct slot *slot)
{
    struct payment payment;
    struct tally tally;

    if (step->kind == STEP_CHECK)
        return check_mentions(step, prices_a_payment, slot) ||
               (step->required && value_reading(step->value, slot) && payout_after(step));
    if (step->kind == STEP_WRITE)
        return write_tallies(step, &tally) && keyed_by(step->place, FROM_SENDER) &&
               (value_reading(tally.amount, slot) || (!tally.adds && step->place->slot == slot));
    if (step_pays(step, &payment) &&
        (value_reading(payment.to, slot) || value_reading(payment.amount, slot)))
        return true;
    return step->call && value_reading(step->call->receiver, slot) &&
           (step->call->kind == CALL_DELEGATE || step_pays(step, &payment) ||
            (step->call->replies->len && ((struct value *)step->call->replies->pdata[0])->matters));
}

const struct step *funds_governed_by(const struct step *write)
{
    const struct slot *slot = write->place->slot;

    FOR_EACH (const struct entry, entry, write->entry->contract->entries)
        if (entry != write->entry && entry_is_callable(entry) && entry_relies_on_slot(entry, slot))
            FOR_EACH (const struct step, step, entry->steps)
                if (moves_money_by(step, slot))
                    return step;
    return NULL;
}
