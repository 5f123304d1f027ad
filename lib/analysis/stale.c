#include "analysis/stale.h"
#include "analysis/effects.h"
#include "analysis/flow.h"
#include "analysis/reentry.h"
#include "analysis/value.h"

struct update {
    const struct step *write, *call;
};

static bool has_failed(const struct claim *claim, const void *success)
{
    return claim->left == success && claim->relation == EQUAL && value_is_number(claim->right, 0);
}

static bool adds(const struct step *write)
{
    struct tally tally;

    return write_tallies(write, &tally) && tally.adds;
}

bool write_is_pending(const struct step *write, const struct step *call)
{
    return step_reaches(call, write) && (write->index > call->index || adds(write)) &&
           !write->place->slot->is_unknown && !write_is_locking(write) &&
           !(call->call->success && guard_before(write, has_failed, call->call->success));
}

/* The write between a read and the call that has already brought its place up to date, or NULL. */
static const struct step *settlement(const struct value *read, const struct step *call)
{
    FOR_EACH (const struct step, write, read->slot->writes)
        if (write->entry == call->entry && write->index > read->step->index &&
            step_dominates(write, call) && values_share_keys(write->place, read))
            return write;
    return NULL;
}

/* After the call, the entry demands that the state be as it was, or makes its first check again. */
static bool is_confirmed(const struct claim *claim, const void *context)
{
    const struct value *read = context, *condition = claim->check->value;

    if (value_reading(condition, read->slot) && !value_contains(condition, read) && !(claim->check->frame->function->traits & IS_PURE))
        for (const struct step *step = claim->check->dominator; step; step = step->dominator)
            if (step->required && value_alike(step->value, condition) && value_contains(step->value, read))
                return true;
    return claim->relation == EQUAL && value_same(claim->right, read) &&
           !value_same(claim->left, read) && value_alike(claim->left, read);
}

static bool awaits(const struct value *read, const void *context)
{
    const struct step *write = ((const struct update *)context)->write;
    const struct step *call = ((const struct update *)context)->call;

    if (read->kind != VALUE_STATE || read->slot->is_unknown || read->stored ||
        !slots_overlap(read->slot, write->place->slot) || read->step->index > call->index ||
        !step_reaches(read->step, call) || guard_after(call, is_confirmed, read))
        return false;

    bool is_same_account = values_share_keys(read, write->place);
    /* A limit that is checked once, ahead of a loop, waits for the loop's last round. */
    if (write->index < call->index)
        return is_same_account && write->loop && !step_in_loop(read->step, write->loop) &&
               call_is_allowed_by(call, read);

    const struct step *earlier = settlement(read, call);
    if (earlier)
        return is_same_account && !write_tallies(write, &(struct tally){0}) && !value_alike(earlier->value, write->value);
    return is_same_account || !adds(write);
}

const struct value *read_awaiting(const struct step *write, const struct step *call)
{
    return entry_relies_on(call->entry, awaits, &(struct update){write, call});
}

static bool decides_on(const struct claim *claim, const void *state)
{
    if (!claim->check->required)
        return claim->relation <= UNEQUAL && value_same(claim->left, state);
    return value_contains(claim->left, state) || value_contains(claim->right, state);
}

bool call_is_allowed_by(const struct step *call, const struct value *state)
{
    for (const struct step *step = call; step; step = step->dominator)
        if (step->kind == STEP_CHECK && !(step->frame->function->traits & IS_PURE) &&
            check_mentions(step, decides_on, state))
            return true;
    return false;
}
