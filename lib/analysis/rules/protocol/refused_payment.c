/* Ether goes from one of the project's contracts to another that has no way to accept it. */
#include "analysis/ir/cfg.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/resolve.h"
#include "analysis/program/summaries.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/payments.h"

static bool accepts_plain_ether(const struct contract *contract)
{
    const struct entry *receiver = contract_entry_named(contract, "receive");

    if (!receiver)
        receiver = contract_entry_named(contract, "fallback");
    return receiver && receiver->function->traits & IS_PAYABLE && receiver->end;
}

static bool is_plain_payment(const struct step *step)
{
    const struct call *call = step->call;

    return call->ether && call->kind != CALL_CREATE && !*call->name &&
           (!call->data || value_is_string(call->data));
}

static void check_payee(struct audit *audit, const struct step *payment)
{
    const struct contract *payee = NULL;

    FOR_EACH (const struct contract, contract, call_contracts(payment)) {
        if (accepts_plain_ether(contract))
            return;
        payee = contract;
    }
    if (!payee || step_is_ether_option(payment))
        return;

    cJSON *finding = audit_report(
        audit, "refused-payment", payment, NULL,
        "%s sends ether to %s, which has no payable receive or fallback, so the payment fails.",
        payment->entry->name, payee->name);
    audit_evidence(finding, payment, "`%s` sends plain ether", step_text(payment));
    audit_evidence_at(finding, payee->node, "this contract cannot accept it");
}

/* A payment on some branch only, such as a refund, may be one that this caller never needs. */
static void check_reply(struct audit *audit, const struct step *call)
{
    const struct contract *caller = call->entry->contract;
    const struct summary *summary = call_summary(call);
    const struct step *payment = summary ? summary->flows[FLOW_ETHER][PARTY_THIS] : NULL;

    if (!payment || !is_plain_payment(payment) || call_entries(call)->len != 1 ||
        payment->entry != call_entries(call)->pdata[0] || !payment->entry->end ||
        !step_dominates(payment, payment->entry->end) || accepts_plain_ether(caller))
        return;

    cJSON *finding = audit_report(
        audit, "refused-payment", call, NULL,
        "%s has %s.%s pay ether to %s, which has no payable receive or fallback, so the payment "
        "fails.",
        call->entry->name, payment->entry->contract->name, payment->entry->name, caller->name);
    audit_evidence(finding, call, "`%s` is called by %s", step_text(call), caller->name);
    audit_evidence(finding, payment, "`%s` sends it plain ether", step_text(payment));
    audit_evidence_at(finding, caller->node, "this contract cannot accept it");
}

void rule_refused_payment(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (is_plain_payment(step))
            check_payee(audit, step);
        else if (entry->kind == ENTRY_EXTERNAL && contract_is_deployable(entry->contract))
            check_reply(audit, step);
    }
}
