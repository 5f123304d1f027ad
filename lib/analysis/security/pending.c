#include "analysis/security/pending.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/exclusion.h"
#include "analysis/dataflow/guard.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/value.h"
#include "analysis/security/window.h"
#include "analysis/standards/payments.h"

struct update {
    const struct step *write, *call;
    bool is_in_later_round;
};

static bool has_failed(const struct predicate *predicate, const void *success)
{
    return predicate->left == success && predicate->relation == EQUAL &&
           value_is_number(predicate->right, 0);
}

static bool adds(const struct step *write)
{
    struct tally tally;

    return write_tallies(write, &tally) && tally.adds;
}

static bool is_unchanged(const struct predicate *predicate, const void *place)
{
    return predicate->relation == EQUAL && value_alike(predicate->left, place) &&
           value_alike(predicate->right, place) && !value_same(predicate->left, predicate->right);
}

bool write_is_pending(const struct step *write, const struct step *call)
{
    return step_reaches(call, write) && (write->index > call->index || adds(write)) &&
           !write->place->slot->is_unknown && !write_is_locking(write) &&
           !(call->call->success && guard_before(write, has_failed, call->call->success)) &&
           !guard_after(call, is_unchanged, write->place) && !step_excludes(call, write);
}

/* As in another branch of a loop's body. */
static bool is_in_later_round(const struct step *write, const struct step *call)
{
    const struct step *loop = call->loop;

    while (loop && !step_in_loop(write, loop))
        loop = loop->loop;
    return loop && !step_reaches_without(call, write, loop);
}

/* The write between a read and the call that has already brought its place up to date, or NULL. */
static const struct step *settlement(const struct value *read, const struct step *call)
{
    for (const struct step *step = call; step->index > read->step->index; step = step->dominator)
        if (step->kind == STEP_WRITE && !step->place->slot->is_unknown &&
            slots_overlap(step->place->slot, read->slot) && values_share_keys(step->place, read))
            return step;
    return NULL;
}

/* Between the call and the write, the entry makes a check of the same state over again. */
static bool is_checked_again(const struct value *read, const struct step *call,
                             const struct step *write)
{
    FOR_EACH_STEP (again, STEP_CHECK, call->entry) {
        if (again->index < call->index || !step_reaches(again, write) ||
            again->frame->function->traits & IS_PURE || !value_reading(again->value, read->slot) ||
            value_contains(again->value, read))
            continue;
        FOR_EACH_STEP (first, STEP_CHECK, call->entry)
            if (first->index < call->index && value_alike(first->value, again->value) &&
                (again->required ? step_dominates(again, write)
                                 : again->frame->function->traits & IS_VIEW))
                return true;
    }
    return false;
}

static bool is_reply_to(const struct value *value, const void *call)
{
    return value->kind == VALUE_REPLY && value->step == call;
}

/* The entry only consults the callee, and then does its work from a new reading. */
static bool starts_afresh(const struct value *read, const struct step *call,
                          const struct step *write)
{
    const struct value *again = value_reading(write->value, read->slot);
    struct payment payment;

    FOR_EACH (const struct value, argument, call->call->arguments)
        if (value_contains(argument, read))
            return false;
    return again && again->step->index > call->index && !value_contains(write->value, read) &&
           !step_pays(call, &payment) && !write_tallies(write, &(struct tally){0}) &&
           value_find(write->value, is_reply_to, call);
}

static bool awaits(const struct value *read, const void *context)
{
    const struct update *update = context;
    const struct step *write = update->write, *call = update->call;

    if (read->kind != VALUE_STATE || read->slot->is_unknown || read->stored ||
        !slots_overlap(read->slot, write->place->slot) || read->step->index > call->index ||
        !step_reaches(read->step, call))
        return false;

    bool is_same_account = values_share_keys(read, write->place);
    /* A limit that is checked once, ahead of a loop, waits for the loop's last round. */
    if (update->is_in_later_round)
        return is_same_account && write->loop && !step_in_loop(read->step, write->loop) &&
               call_is_allowed_by(call, read);

    const struct step *earlier = settlement(read, call);
    if (earlier)
        return is_same_account && !write_tallies(write, &(struct tally){0}) &&
               !value_alike(earlier->value, write->value);
    return is_same_account || !adds(write);
}

const struct value *read_awaiting(const struct step *write, const struct step *call)
{
    struct update update = {write, call, is_in_later_round(write, call)};
    const struct value *read = entry_relies_on(call->entry, awaits, &update);

    return read && !is_checked_again(read, call, write) && !starts_afresh(read, call, write) ? read
                                                                                             : NULL;
}

/* Whether a total is zero, or a sum made from it, is a matter of arithmetic and no permission. */
static bool decides_on(const struct predicate *predicate, const void *context)
{
    const struct value *state = context;
    bool is_mark =
        state->count || predicate->left->taint & FROM_SIGNATURE || !type_bits(state->type);

    if (predicate->relation <= UNEQUAL)
        return is_mark ? value_contains(predicate->left, state) &&
                             (predicate->check->required || value_same(predicate->left, state))
                       : predicate->check->required && value_same(predicate->left, state);
    return predicate->check->required &&
           (value_contains(predicate->left, state) ||
            (value_contains(predicate->right, state) && (is_mark || predicate->left->taint)));
}

bool call_is_allowed_by(const struct step *call, const struct value *state)
{
    for (const struct step *step = call; step; step = step->dominator)
        if (step->kind == STEP_CHECK && !(step->frame->function->traits & IS_PURE) &&
            check_mentions(step, decides_on, state))
            return true;
    return false;
}
