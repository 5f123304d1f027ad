/* The callee takes tokens from this contract with transferFrom, and this contract approves nobody.
 */
#include "analysis/ir/cfg.h"
#include "analysis/ir/site.h"
#include "analysis/program/resolve.h"
#include "analysis/program/summaries.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

/* A contract may also consent by a signature of its own, or by being the token. */
static bool may_consent(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        if (entry_calling(entry, ROLE_APPROVAL) || entry_is(entry, ROLE_APPROVAL) ||
            entry_is(entry, ROLE_SIGNATURE_CHECK))
            return true;
    return contract_can_call_anything(contract);
}

/* Its own token may let a contract of the project take without an approval. */
static const struct step *pull_by(const struct step *call)
{
    const struct summary *summary = call_summary(call);
    const struct step *pull = summary ? summary->flows[FLOW_CHARGED][PARTY_THIS] : NULL;

    return pull && call_entries(call)->len == 1 && pull->entry == call_entries(call)->pdata[0] &&
                   pull->entry->contract != call->entry->contract && pull->entry->end &&
                   step_dominates(pull, pull->entry->end) && !call_contracts(pull)->len
               ? pull
               : NULL;
}

void rule_missing_approval(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (call, STEP_CALL, entry) {
        const struct step *pull = call->call->kind == CALL_FUNCTION ? pull_by(call) : NULL;

        if (!pull || !contract_is_deployable(entry->contract) || may_consent(entry->contract))
            continue;

        cJSON *finding = audit_report(
            audit, "missing-approval", call, NULL,
            "%s has %s.%s take tokens from %s, which never gives an approval, so the call fails.",
            entry->name, pull->entry->contract->name, pull->entry->name, entry->contract->name);
        audit_evidence(finding, call, "`%s` is called by %s", step_text(call),
                       entry->contract->name);
        audit_evidence(finding, pull, "`%s` needs an approval from %s", step_text(pull),
                       entry->contract->name);
    }
}
