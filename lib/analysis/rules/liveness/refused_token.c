/* A safe transfer of an NFT to this contract, which lacks the hook that the token then calls. */
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/resolve.h"
#include "analysis/rules/rule.h"
#include "analysis/security/state/deployment.h"
#include "analysis/standards/calls.h"

static bool has_hook(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        if (entry_is(entry, ROLE_RECEIVER_HOOK))
            return true;
    return contract_entry_named(contract, "fallback") != NULL;
}

void rule_refused_token(struct audit *audit, const struct entry *entry)
{
    if (!entry_transacts(entry))
        return;
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (!value_is(value_plain(call_marked(step->call, ROLE_NFT_TRANSFER, MARK_TO)), OP_THIS) ||
            has_hook(entry->contract) || !contract_is_whole(entry->contract))
            continue;

        cJSON *finding = audit_report(audit, "refused-token", step, NULL,
                                      "%s has no hook to receive this token, so the transfer to it "
                                      "reverts, and %s with it.",
                                      entry->contract->name, entry->name);
        audit_evidence(finding, step, "`%s` asks the receiver to accept", step_text(step));
    }
}
