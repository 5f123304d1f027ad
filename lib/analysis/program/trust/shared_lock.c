#include "analysis/program/trust/shared_lock.h"

#include "analysis/ir/value.h"
#include "analysis/program/resolve.h"
#include "analysis/program/summaries.h"
#include "analysis/security/access.h"
#include "analysis/security/lock.h"

/* The one function that the call runs, in a contract that only administrators choose; or NULL. */
static const struct entry *kept_callee(const struct step *step)
{
    const struct value *receiver = value_plain(step->call->receiver);

    if (step->call->kind != CALL_FUNCTION || receiver->kind != VALUE_STATE || receiver->count ||
        receiver->slot->writers < ACCESS_APPOINTED || call_contracts(step)->len != 1 ||
        !call_entries(step)->len)
        return NULL;

    const struct entry *callee = call_entries(step)->pdata[0];
    return callee->end ? callee : NULL;
}

/* The entry always leaves this mark, and no outsider can wipe it. */
static bool takes_lock(const struct step *write)
{
    if (write->place->count || !step_dominates(write, write->entry->end) ||
        !write_leaves_mark(write))
        return false;
    FOR_EACH (const struct step, other, write->place->slot->writes)
        if (outsider_can_reach(other) || step_reaches(write, other))
            return false;
    return true;
}

static bool is_held_at(const struct step *call, const struct step *taking, const struct step *lock)
{
    FOR_EACH_STEP (step, STEP_CALL, call->entry) {
        bool is_between = step == call || (step_reaches(taking, step) && step_reaches(step, call));
        const struct summary *summary = is_between ? call_summary(step) : NULL;

        if (summary && footprint_touching(&summary->writes, lock->place->slot))
            return false;
    }
    return true;
}

static bool is_stopped_by(const struct step *step, const struct step *taking,
                          const struct step *lock)
{
    FOR_EACH_STEP (asking, STEP_CALL, step->entry) {
        const struct entry *callee = kept_callee(asking);

        if (callee && callee->contract == lock->entry->contract && !asking->call->success &&
            value_alike(asking->call->receiver, taking->call->receiver) &&
            step_dominates(asking, step) && guard_before(callee->end, fails_under, lock))
            return true;
    }
    return false;
}

bool shared_lock_shuts(const struct step *call, const struct step *step)
{
    for (const struct step *taking = call->dominator; taking; taking = taking->dominator) {
        const struct entry *callee = taking->call ? kept_callee(taking) : NULL;

        if (callee && !taking->call->success)
            FOR_EACH_STEP (lock, STEP_WRITE, callee)
                if (takes_lock(lock) && is_held_at(call, taking, lock) &&
                    is_stopped_by(step, taking, lock))
                    return true;
    }
    return false;
}
