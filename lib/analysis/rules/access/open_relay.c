/* Another contract trusts this one: a token that it may mint, a treasury that it may draw on. An
 * entry that passes on a stranger's account and amount to it lends that trust to anyone. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/guard.h"
#include "analysis/ir/site.h"
#include "analysis/rules/rule.h"
#include "analysis/security/authority.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/toll.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

static bool is_picked(const struct step *step, bool address)
{
    FOR_EACH (const struct value, argument, step->call->arguments)
        if ((address ? type_is_address(argument->type) : type_bits(argument->type) > 64) &&
            caller_picks(argument) && !(address && value_is_vetted(argument, step)))
            return true;
    return false;
}

/* The entry uses up a claim, or has another contract take something in return. */
static bool pays_for(const struct step *step, const void *relay)
{
    struct payment payment;

    if (step->kind == STEP_WRITE)
        return write_debits(step);
    return step != relay && step->call && step_deals_elsewhere(step) &&
           !step_pays_out(step, &payment);
}

/* Elsewhere the contract makes the same call only for its caller, or for the privileged. */
static bool is_careful_elsewhere(const struct step *relay)
{
    FOR_EACH (const struct entry, entry, relay->entry->contract->entries)
        FOR_EACH_STEP (step, STEP_CALL, entry)
            if (entry != relay->entry && step->call->function == relay->call->function &&
                (step->access >= ACCESS_APPOINTED || !is_picked(step, true)))
                return true;
    return false;
}

static const char *abuse_of(const struct step *step)
{
    const struct call *call = step->call;
    const struct value *account = call_marked(call, ROLE_MINT, MARK_TO);

    if (account && account->taint & FROM_SENDER)
        return step_is_free(step) && !step_depends_on_caller(step) ? "open-mint" : NULL;
    if (!is_picked(step, true) || step_depends_on_caller(step))
        return NULL;
    if (call_is(call, ROLE_BURN))
        return step_is_free(step) ? "open-burn" : NULL;
    if (is_careful_elsewhere(step))
        return "open-relay";
    return contract_has_admin(step->entry->contract) && step_is_free(step) ? "open-relay" : NULL;
}

void rule_open_relay(struct audit *audit, const struct entry *entry)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry) {
        const struct call *call = step->call;

        if (step->access != ACCESS_ANYONE || step->once || call->kind != CALL_FUNCTION ||
            !step_is_effect(step) || step_pays(step, &payment) || call_is(call, ROLE_APPROVAL) ||
            call_is(call, ROLE_PERMIT) || call->receiver->kind != VALUE_STATE ||
            outsider_chooses(call->receiver) || !is_picked(step, false) ||
            step_needs_payment(step) || barrier_of(step, pays_for, NULL, step))
            continue;

        const char *check = abuse_of(step);
        if (!check)
            continue;

        cJSON *finding = audit_report(audit, check, step, step_entry_site(step),
                                      "%s lets anyone make this contract use its rights on `%s` to "
                                      "call %s, for an account and an amount of their choice.",
                                      entry->name, call->receiver->slot->name, call->name);
        audit_evidence(finding, step,
                       "the other contract allows the call, because it comes from this contract");
    }
}
