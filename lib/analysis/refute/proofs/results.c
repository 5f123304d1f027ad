#include "analysis/refute/proofs/results.h"

#include "analysis/dataflow/guard.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/security/effects.h"
#include "analysis/standards/interfaces.h"
#include "analysis/standards/payments.h"

static bool may_answer_false(const struct call *call)
{
    return name_has_role(call->name, ROLE_ERC20_TRANSFER) ||
           name_has_role(call->name, ROLE_ERC20_APPROVAL);
}

static bool is_identical(const struct value *value, const void *other)
{
    return value == other;
}

static bool affirms(const struct predicate *predicate, const void *result)
{
    return predicate->relation == UNEQUAL && predicate->left == result &&
           value_is_number(predicate->right, 0);
}

/* Whether something is done on only one side of the check's fork. */
static bool has_consequence(const struct step *check)
{
    const struct step *fork = check->predecessors[0];

    FOR_EACH (const struct step, step, check->entry->steps)
        for (int side = 0; side < 2 && !check->required; side++)
            if (step_is_effect(step) && step_dominates(fork->successors[side], step))
                return true;
    return false;
}

static bool shares_fork(const struct step *step, const void *check)
{
    return step->kind == STEP_CHECK &&
           step->predecessors[0] == ((const struct step *)check)->predecessors[0];
}

/* In a loop, a result can be overwritten by the next round's before it is looked at. */
static bool is_always_passed(const struct step *call, const struct step *check)
{
    return !step_reaches_avoiding(call, call, shares_fork, check) &&
           !step_reaches_avoiding(call, call->entry->end, shares_fork, check);
}

/* A check that reverts unless the result is true, or that forks on it alone, to some effect. */
static const struct step *check_of(const struct value *result)
{
    const struct step *call = result->step, *demand = guard_after(call, affirms, result);

    if (demand && (!call->loop || is_always_passed(call, demand)))
        return demand;
    FOR_EACH_STEP (check, STEP_CHECK, call->entry) {
        const struct value *tested = check->value;

        if ((value_is(tested, OP_NOT) ? tested->operands[0] : tested) == result &&
            has_consequence(check) && is_always_passed(call, check))
            return check;
    }
    return NULL;
}

/* A check with any part in it, for a number such as an error code. */
static const struct step *comparison_of(const struct value *reply)
{
    FOR_EACH_STEP (check, STEP_CHECK, reply->step->entry)
        if (step_reaches(reply->step, check) && value_find(check->value, is_identical, reply) &&
            (check->required || has_consequence(check)))
            return check;
    return NULL;
}

static bool concerns(const struct predicate *predicate, const void *reply)
{
    return value_find(predicate->left, is_identical, reply) ||
           value_find(predicate->right, is_identical, reply);
}

/* The same, if no path gets around all such checks. */
static const struct step *sure_comparison_of(const struct value *reply)
{
    const struct step *call = reply->step, *check = guard_after(call, concerns, reply);

    return check && (!call->loop || is_always_passed(call, check)) ? comparison_of(reply) : NULL;
}

static bool measures_code(const struct value *value, const void *address)
{
    return (value_is(value, OP_CODE) || value_is(value, OP_CODEHASH)) && value->count &&
           value_same(value->operands[0], address);
}

/* A call to an address without code succeeds, and a token can answer false. */
static bool success_may_mislead(const struct proof_context *proof, const struct step *step)
{
    const struct call *call = step->call;

    if (call->kind == CALL_SEND || call->kind == CALL_FUNCTION)
        return false;
    if (!may_answer_false(call) &&
        !claim_speaks_of(proof->claim, "exist|no code|code size|return.?data"))
        return false;
    return !entry_relies_on(step->entry, measures_code, call->receiver) ||
           !sure_comparison_of(call->replies->pdata[0]);
}

static bool cite_success(const struct proof_context *proof, const struct step *step)
{
    const struct step *check = check_of(step->call->success);

    if (!check || success_may_mislead(proof, step))
        return false;
    cite(proof, step_site(check), "checks whether the call succeeded");
    return true;
}

/* What a view answers is data. What any other function answers may be an error. */
static bool cite_reply(const struct proof_context *proof, const struct value *reply)
{
    const struct call *call = reply->step->call;
    const struct step *use = call->is_view                      ? value_use(reply)
                             : g_str_equal(reply->type, "bool") ? check_of(reply)
                                                                : sure_comparison_of(reply);

    if (!use || use->kind == STEP_EMIT || (reply->taint & FROM_ORACLE && !comparison_of(reply)))
        return false;
    cite(proof, step_site(use->kind == STEP_END ? reply->step : use), "uses the result of %s",
         *call->name ? call->name : "the call");
    return true;
}

static bool cite_call(const struct proof_context *proof, const struct step *step)
{
    const struct call *call = step->call;
    struct payment payment;

    if (call->success && !cite_success(proof, step))
        return false;
    if (call->kind == CALL_CREATE)
        return !step->in_assembly || (call->replies->len && check_of(call->replies->pdata[0]));
    FOR_EACH (const struct value, reply, call->replies)
        if (call->kind == CALL_FUNCTION && !cite_reply(proof, reply))
            return false;
    if (call->success || call->replies->len)
        return true;

    /* An interface may leave out the answer that the token gives. */
    cite(proof, step_site(step), "reverts by itself if the call fails");
    return call->kind == CALL_TRANSFER || !may_answer_false(call) ||
           (step_pays(step, &payment) && payment.asset == ASSET_NFT);
}

/* The result that is dropped may be an internal function's. */
static bool drops_verdict(const struct entry *entry)
{
    FOR_EACH (const struct frame, frame, entry->frames)
        FOR_EACH (const struct node, result, frame->function->returns)
            if (frame->site && frame->site->parent && frame->site->parent->kind == NODE_EVALUATE &&
                g_str_equal(result->type, "bool"))
                return true;
    return false;
}

bool prove_results_checked(const struct proof_context *proof)
{
    bool calls = false;

    FOR_EACH (const struct entry, entry, proof->entries)
        if (drops_verdict(entry) || entry_hides_code(entry, IS_PURE))
            return false;
    FOR_EACH (const struct step, step, proof->steps) {
        if (step->call && !cite_call(proof, step))
            return false;
        calls |= step->call != NULL;
    }
    return calls;
}
