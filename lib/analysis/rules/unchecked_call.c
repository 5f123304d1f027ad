/* A low-level call or `send` tells of failure by returning false. If nothing looks at that, the
 * contract carries on as if the money had moved. */
#include "analysis/calls.h"
#include "analysis/rule.h"

void rule_unchecked_call(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        const struct call *call = step->call;

        if (call->kind == CALL_FUNCTION || !call->success || value_use(call->success))
            continue;
        /* A query or a precompile can be judged by what it returns. */
        if (!step_yields_control(step) && call->replies->len && value_use(call->replies->pdata[0]))
            continue;

        const char *check = call->kind == CALL_SEND ? "unchecked-send" : "unchecked-low-level-call";
        cJSON *finding = audit_report(
            audit, check, step, NULL,
            "`%s` returns false when it fails, but %s never looks, and goes on as if it had "
            "succeeded.",
            step_text(step), entry->name);
        audit_evidence(finding, step, "the call fails, and its result is dropped");
    }
}
