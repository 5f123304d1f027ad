/* The caller pays a bridge's fee, and the contract names itself for the refund of the excess. */
#include "analysis/ast/words.h"
#include "analysis/ir/call.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/payments.h"

static bool names_self_for_refund(const struct call *call)
{
    for (guint i = 0; call_is_to_interface(call) && i < call->function->parameters->len; i++) {
        const struct node *parameter = call->function->parameters->pdata[i];

        if (name_has_word(parameter->name, "refund") &&
            value_is(value_plain(call_argument(call, i)), OP_THIS))
            return true;
    }
    return false;
}

void rule_stranded_refund(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        const struct call *call = step->call;

        if (!call->ether || call->ether->taint != FROM_PAYMENT || !names_self_for_refund(call) ||
            payout_after(step))
            continue;

        cJSON *finding = audit_report(audit, "stranded-refund", step, NULL,
                                      "%s passes on its caller's ether and names the contract for "
                                      "the refund, so the caller loses what they pay in excess.",
                                      entry->name);
        audit_evidence(finding, step, "the excess comes back to the contract, or the call reverts");
    }
}
