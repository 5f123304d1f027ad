/* The proof that no call's failure goes unnoticed. */
#include "analysis/proofs/proof.h"

/* A check counts if it reverts, or if something is done on only one of its sides. */
static bool has_consequence(const struct step *check)
{
    const struct step *fork = check->before[0];

    FOR_EACH (const struct step, step, check->entry->steps)
        for (int side = 0; side < 2 && !check->required; side++)
            if (step_is_effect(step) && step_dominates(fork->after[side], step))
                return true;
    return check->required;
}

static bool is_identical(const struct value *value, const void *other)
{
    return value == other;
}

static const struct step *check_of(const struct value *result)
{
    FOR_EACH_STEP (check, STEP_CHECK, result->step->entry)
        if (step_reaches(result->step, check) && value_find(check->value, is_identical, result) &&
            has_consequence(check))
            return check;
    return NULL;
}

static bool is_step(const struct step *step, const void *check)
{
    return step->kind == STEP_CHECK && step->before[0] == ((const struct step *)check)->before[0];
}

/* In a loop, a result can be overwritten by the next round's before it is looked at. */
static bool is_always_checked(const struct step *call, const struct step *check)
{
    return !step_reaches_avoiding(call, call, is_step, check) &&
           !step_reaches_avoiding(call, call->entry->end, is_step, check);
}

static bool measures_code(const struct value *value, const void *address)
{
    return (value_is(value, "code") || value_is(value, "codehash")) && value->count &&
           value_same(value->operands[0], address);
}

static bool prove_success_checked(const struct trial *trial, const struct step *step)
{
    const struct call *call = step->call;
    const struct step *check = check_of(call->success);
    bool is_plain_payment = call->kind == CALL_SEND || !call->data ||
                            (call->data->kind == VALUE_CONSTANT && !*call->name);

    if (!check || !is_always_checked(step, check))
        return false;
    /* A call to an address without code succeeds, and a token can answer false. */
    if (!is_plain_payment && !charge_is_exact(trial->charge) && call->kind != CALL_FUNCTION &&
        (call_is(call, "transfer transferFrom approve") ||
         charge_speaks_of(trial->charge, "exist|no code|code size|return.?data")) &&
        !(entry_relies_on(step->entry, measures_code, call->receiver) &&
          check_of(call->replies->pdata[0])))
        return false;
    cite(trial, step_site(check), "checks that the call succeeded");
    return true;
}

static bool prove_reply_used(const struct trial *trial, const struct step *step,
                             const struct value *reply)
{
    const struct step *use = g_str_equal(reply->type, "bool") ? check_of(reply) : value_use(reply);

    if (!use || (g_str_equal(reply->type, "bool") && !is_always_checked(step, use)) ||
        use->kind == STEP_EMIT)
        return false;
    cite(trial, step_site(use->kind == STEP_END ? step : use), "uses the result of %s", step->call->name);
    return true;
}

bool prove_results_checked(const struct trial *trial)
{
    bool calls = false;

    FOR_EACH (const struct step, step, trial->steps) {
        const struct call *call = step->call;

        if (!call)
            continue;
        calls = true;
        if (call->success && !prove_success_checked(trial, step))
            return false;
        if (call->kind == CALL_TRANSFER || (call->kind == CALL_FUNCTION && !call->replies->len))
            cite(trial, step_site(step), "reverts by itself if the call fails");
        if (call->kind == CALL_CREATE && step->in_assembly && !check_of(call->replies->pdata[0]))
            return false;
        FOR_EACH (const struct value, reply, call->replies)
            if (call->kind == CALL_FUNCTION && !prove_reply_used(trial, step, reply))
                return false;
    }
    return calls && !charge_speaks_of(trial->charge, "USDT|non.?standard|fee.on|no return|not return|stale");
}
