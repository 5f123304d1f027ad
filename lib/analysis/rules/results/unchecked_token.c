/* An ERC-20 token may tell of failure by returning false, and a Compound market by returning an
 * error code. A low-level call to an address without code succeeds, and moves nothing. */
#include "analysis/dataflow/liveness.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/resolve.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/permissionless.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

/* Its functions have common names, so the interface must have one that is its own. */
static bool returns_error_code(const struct call *call)
{
    return call_is(call, ROLE_ERROR_CODE) && call->function && call->function->parent &&
           contract_declares(call->function->parent, ROLE_ERROR_CODE_ONLY);
}

static bool tells_failure_in_reply(const struct call *call)
{
    const struct value *reply = call->replies->len == 1 ? call->replies->pdata[0] : NULL;

    if (!reply || call->kind == CALL_DELEGATE || value_is(call->receiver, OP_THIS))
        return false;
    if (call_is(call, ROLE_ERC20_TRANSFER))
        return call->kind == CALL_FUNCTION ? g_str_equal(reply->type, "bool")
                                           : value_use(call->success) != NULL;
    return returns_error_code(call);
}

/* The entry sees for itself what has arrived. */
static bool is_measured_after(const struct value *value, const void *context)
{
    const struct step *step = context;

    return value->kind == VALUE_REPLY && value->taint & FROM_BALANCE &&
           value->step->index > step->index &&
           value_alike(value->operands[0], step->call->receiver);
}

/* Any typed call reverts on an address without code, and a list of tokens is as good. */
static bool examines(const struct value *value, const void *token)
{
    bool is_question = value_is(value, OP_CODE) || value_is(value, OP_CODEHASH) ||
                       value->kind == VALUE_STATE ||
                       (value->kind == VALUE_REPLY && value->step->call->kind == CALL_FUNCTION);

    for (unsigned i = 0; is_question && i < value->count; i++)
        if (value_alike(value->operands[i], token))
            return value->kind != VALUE_STATE || value->slot->writers > ACCESS_MEMBER;
    return false;
}

static const struct step *record_of(const struct entry *entry, const struct value *token)
{
    FOR_EACH_STEP (write, STEP_WRITE, entry) {
        if (value_contains(write->value, token))
            return write;
        for (unsigned i = 0; i < write->place->count; i++)
            if (value_same(write->place->operands[i], token))
                return write;
    }
    return NULL;
}

static void check_for_code(struct audit *audit, const struct step *step)
{
    struct payment payment;

    if (step->call->kind != CALL_LOW_LEVEL || !outsider_can_reach(step) ||
        !step_collects(step, &payment) || payment.token->taint != FROM_ARGUMENT ||
        entry_relies_on(step->entry, examines, payment.token))
        return;

    const struct step *record = record_of(step->entry, payment.token);
    if (!record)
        return;

    cJSON *finding = audit_report(
        audit, "token-without-code", step, NULL,
        "`%s` succeeds if the caller names a token that has no code yet. The deposit is recorded, "
        "and once the token exists it can be withdrawn from other users' deposits.",
        step_text(step));
    audit_evidence(finding, step, "the call succeeds, but no tokens are transferred");
    audit_evidence(finding, record, "the deposit is recorded all the same");
}

static bool may_be_false(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind != VALUE_PHI && !value_is_number(value, 1);
}

/* The project's own token may be seen to revert instead. */
static bool always_answers_true(const struct step *step)
{
    const GPtrArray *callees = call_entries(step);

    FOR_EACH (const struct entry, callee, callees)
        if (callee->results->len != 1 ||
            value_may_be(callee->results->pdata[0], may_be_false, NULL))
            return false;
    return callees->len && call_is(step->call, ROLE_ERC20_TRANSFER);
}

/* Few tokens answer false. It is grave where an outsider is then credited with what never came, or
 * where outsiders choose the token. A market always answers with its code. */
static bool is_grave(const struct step *step)
{
    struct payment payment;

    if (!step_pays(step, &payment) || returns_error_code(step->call))
        return true;
    if (step->access > ACCESS_UNKNOWN || value_is_number(payment.amount, 0))
        return false;
    return (payment.from && payment.from->taint & FROM_SENDER) || outsider_chooses(payment.token);
}

void rule_unchecked_token(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        check_for_code(audit, step);
        if (!tells_failure_in_reply(step->call) || value_use(step->call->replies->pdata[0]) ||
            entry_relies_on(entry, is_measured_after, step) || always_answers_true(step))
            continue;

        const char *check = is_grave(step) ? "unchecked-token-result" : "unchecked-token-minor";
        cJSON *finding = audit_report(audit, check, step, NULL,
                                      "`%s` may report failure in its result instead of reverting, "
                                      "but %s never checks the result.",
                                      step_text(step), entry->name);
        audit_evidence(finding, step, "no tokens move, and the contract goes on as if they had");
    }
}
