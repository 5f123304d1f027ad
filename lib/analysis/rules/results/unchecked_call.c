/* A low-level call or `send` tells of failure by returning false. If nothing looks at that, the
 * contract carries on as if the money had moved. */
#include "analysis/dataflow/search.h"
#include "analysis/ir/call.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/calls.h"

static bool mentions(const struct predicate *predicate, const void *address)
{
    return value_contains(predicate->left, address) || value_contains(predicate->right, address);
}

/* In assembly, create gives address zero when it fails. A typed call to that would revert. */
static void check_creation(struct audit *audit, const struct step *step)
{
    const struct value *address = step->call->replies->len ? step->call->replies->pdata[0] : NULL;

    if (!step->in_assembly || !address || step->entry->kind == ENTRY_INTERNAL ||
        check_beside(step, mentions, address))
        return;
    FOR_EACH_STEP (later, STEP_CALL, step->entry)
        if (later->call->kind == CALL_FUNCTION && value_contains(later->call->receiver, address))
            return;

    cJSON *finding =
        audit_report(audit, "unchecked-creation", step, NULL,
                     "`%s` returns address zero when it fails, but %s never checks the result.",
                     step_text(step), step->entry->name);
    audit_evidence(finding, step, "no contract is created, and the function goes on");
}

/* A base may declare that function, and leave only a helper for it. */
static bool may_serve_entry_point(const struct entry *entry)
{
    FOR_EACH (const struct node, base, entry->contract->node->parameters)
        if (entry->kind == ENTRY_INTERNAL && contract_declares(base, ROLE_PREFUND))
            return true;
    return entry_is(entry, ROLE_PREFUND);
}

/* ERC-4337 has an account ignore a failure to pay the entry point, which checks for itself. */
static bool may_fail_silently(const struct step *step)
{
    const struct call *call = step->call;

    if (value_is_caller(call->receiver) && may_serve_entry_point(step->entry))
        return true;
    /* Assembly that pays nothing may relay what comes back, be it a result or an error. A
     * simulation by delegatecall reverts on purpose, and reads its result from the error. */
    if ((step->in_assembly || call->kind == CALL_DELEGATE) && !call->ether && call->replies->len &&
        value_use(call->replies->pdata[0]))
        return true;
    /* A query or a precompile can be judged by what it returns. */
    return call->kind != CALL_SEND && !step_yields_control(step) && !call->ether &&
           (step->in_assembly ||
            (call->replies->len && ((struct value *)call->replies->pdata[0])->matters));
}

void rule_unchecked_call(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        const struct call *call = step->call;

        if (call->kind == CALL_CREATE)
            check_creation(audit, step);

        if (call->kind == CALL_FUNCTION || !call->success || value_use(call->success))
            continue;
        if (may_fail_silently(step))
            continue;

        const char *check = call->kind == CALL_SEND ? "unchecked-send" : "unchecked-low-level-call";
        cJSON *finding = audit_report(audit, check, step, NULL,
                                      "`%s` returns false when it fails, but %s never checks the "
                                      "result, and goes on as if it had succeeded.",
                                      step_text(step), entry->name);
        audit_evidence(finding, step, "the call fails, and its result is ignored");
    }
}
