/* The callee takes tokens from this contract with transferFrom, and this contract does not approve
 * it.
 */
#include "analysis/ir/cfg.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/resolve.h"
#include "analysis/program/summaries.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

static bool is_variable(const struct value *address)
{
    return address && address->kind == VALUE_STATE && !address->count && !address->slot->is_unknown;
}

/* Addresses that are kept in two variables are taken to differ. */
static bool may_approve(const struct step *step, const struct value *taker)
{
    const struct value *spender = value_plain(call_marked(step->call, ROLE_APPROVAL, MARK_TO));

    return call_is(step->call, ROLE_APPROVAL) &&
           (!is_variable(spender) || !is_variable(taker) || spender->slot == taker->slot);
}

/* A contract may also consent by a signature of its own. */
static bool may_consent(const struct contract *contract, const struct value *taker)
{
    FOR_EACH (const struct entry, entry, contract->entries) {
        if (entry_is(entry, ROLE_SIGNATURE_CHECK))
            return true;
        FOR_EACH_STEP (step, STEP_CALL, entry)
            if (may_approve(step, taker))
                return true;
    }
    return contract_can_call_anything(contract);
}

/* A token can give an approval of itself without a call. */
static bool is_token(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        if (entry_is(entry, ROLE_APPROVAL))
            return true;
    return false;
}

/* An ERC-4626 vault takes its assets from whoever calls. */
static bool is_vault_deposit(const struct step *step)
{
    return call_is(step->call, ROLE_VAULT_TRADE) && !call_is(step->call, ROLE_VAULT_EXIT) &&
           step->call->replies->len == 1 && !step->call->ether && !call_contracts(step)->len &&
           call_interface(step) && contract_declares(call_interface(step), ROLE_PREVIEW);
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
    const struct contract *contract = entry->contract;

    FOR_EACH_STEP (call, STEP_CALL, entry) {
        const struct step *pull = call->call->kind == CALL_FUNCTION ? pull_by(call) : NULL;

        if (!(pull ? !is_token(contract) : is_vault_deposit(call)) ||
            !contract_is_deployable(contract) ||
            may_consent(contract, value_plain(call->call->receiver)))
            continue;

        cJSON *finding = audit_report(
            audit, "missing-approval", call, NULL,
            "%s has %s take tokens from %s, which never approves that contract, so the call fails.",
            entry->name, call->call->name, contract->name);
        audit_evidence(finding, call, "`%s` is called by %s", step_text(call), contract->name);
        if (pull)
            audit_evidence(finding, pull, "`%s` needs an approval from %s", step_text(pull),
                           contract->name);
    }
}
