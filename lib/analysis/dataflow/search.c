#include "analysis/dataflow/search.h"

#include "analysis/ir/value.h"

const struct step *entry_comparing(const struct entry *entry, predicate_test *test,
                                   const void *context)
{
    FOR_EACH_STEP (check, STEP_CHECK, entry)
        if (check_mentions(check, test, context))
            return check;
    return NULL;
}

const struct step *check_beside(const struct step *step, predicate_test *test, const void *context)
{
    FOR_EACH_STEP (check, STEP_CHECK, step->entry)
        if (steps_share_path(check, step) && check_mentions(check, test, context))
            return check;
    return NULL;
}

const struct step *entry_writing(const struct entry *entry, const struct slot *slot)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry)
        if (slots_overlap(write->place->slot, slot))
            return write;
    return NULL;
}

const struct step *entry_effect(const struct entry *entry)
{
    FOR_EACH (const struct step, step, entry->steps)
        if (step->kind == STEP_WRITE ||
            (step->kind == STEP_CALL && !step->call->is_view && !step->call->is_static))
            return step;
    return NULL;
}

bool entry_returns(const struct entry *entry, const struct value *value)
{
    FOR_EACH (const struct value, result, entry->results)
        if (value_contains(result, value))
            return true;
    return false;
}

/* Assembly may test for success as for any number that is above another. */
static bool has_succeeded(const struct predicate *predicate, const void *success)
{
    return predicate->relation == BELOW
               ? predicate->right == success
               : predicate->left == success && predicate->relation == UNEQUAL;
}

bool call_must_succeed(const struct step *step)
{
    return !step->call->success || guard_after(step, has_succeeded, step->call->success);
}
