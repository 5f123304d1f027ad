/* Ether that can come in and never leave, or that is expected and cannot come in. */
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/requirement.h"
#include "analysis/ir/call.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/resolve.h"
#include "analysis/rules/rule.h"
#include "analysis/security/authority.h"
#include "analysis/security/effects.h"
#include "analysis/security/state/deployment.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

static bool is_payable(const struct entry *entry)
{
    return entry && entry->end && entry->function->traits & IS_PAYABLE;
}

static bool is_receiver(const struct entry *entry)
{
    return entry == contract_entry_named(entry->contract, "receive") ||
           entry == contract_entry_named(entry->contract, "fallback");
}

static bool takes_plain_transfers(const struct contract *contract)
{
    return is_payable(contract_entry_named(contract, "receive")) ||
           is_payable(contract_entry_named(contract, "fallback"));
}

static bool can_send_ether(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH (const struct step, step, entry->steps)
            if (step->kind == STEP_DESTROY ||
                (step->call && (step->call->ether || (step->call->kind == CALL_DELEGATE &&
                                                      step->node->source->audited))))
                return true;
    return false;
}

static bool refuses_ether(const struct predicate *predicate, const void *unused)
{
    return (predicate->relation == EQUAL || predicate->relation == AT_MOST) &&
           value_is_payment(predicate->left, unused) && value_is_number(predicate->right, 0);
}

/* A step that takes ether. A function that ignores msg.value may be payable only to save gas. */
static const struct step *taking_ether(const struct entry *entry)
{
    if (!is_payable(entry) || !entry->function->source->audited ||
        entry_requiring(entry, refuses_ether, NULL))
        return NULL;

    const struct value *payment = entry_relies_on(entry, value_is_payment, NULL);
    return payment ? payment->step : is_receiver(entry) ? entry->end : NULL;
}

/* Without an administrator there is no one that the ether could be meant for. */
static void check_exit(struct audit *audit, const struct contract *contract)
{
    cJSON *finding = NULL;

    if (can_send_ether(contract) || !contract_has_admin(contract) ||
        !contract_is_configured(contract) || !contract_is_whole(contract))
        return;
    FOR_EACH (const struct entry, entry, contract->entries) {
        const struct step *step = entry_is_callable(entry) ? taking_ether(entry) : NULL;

        if (step && !finding)
            finding = audit_report(audit, "trapped-ether", step, entry->function,
                                   "%s takes ether, but no function of %s can send any out.",
                                   entry->name, contract->name);
        audit_evidence(finding, step, "%s accepts ether, which stays for good", entry->name);
    }
}

static bool is_own_balance(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is(value, OP_BALANCE) && value->count &&
           value_is(value_plain(value->operands[0]), OP_THIS);
}

/* Many contracts have a function of this name. That of wrapped ether stands beside one that wraps.
 */
static bool unwraps(const struct step *step)
{
    const struct node *type = call_is(step->call, ROLE_UNWRAP) ? call_interface(step) : NULL;

    if (!type)
        return false;
    FOR_EACH (const struct node, base, type->parameters)
        FOR_EACH (const struct node, item, base->items)
            if (item->traits & IS_PAYABLE && !item->parameters->len &&
                name_has_role(item->name, ROLE_WRAP))
                return true;
    return false;
}

/* A step after the call which shows that ether is expected of it: the gain in balance is measured,
 * or the amount that was asked for is sent on. */
static const struct step *expecting_ether(const struct step *step)
{
    FOR_EACH (const struct step, later, step->entry->steps) {
        const struct value *value = later->value;

        if (later->kind == STEP_ARITHMETIC && value_is(value, OP_SUB) && value->count == 2 &&
            is_own_balance(value->operands[0], NULL) && is_own_balance(value->operands[1], NULL) &&
            value->operands[1]->step->index < step->index &&
            value->operands[0]->step->index >= step->index && !step->call->ether)
            return later;
        if (later->call && call_is(step->call, ROLE_UNWRAP) && step_reaches(step, later) &&
            value_same(later->call->ether, call_argument(step->call, 0)))
            return later;
    }
    return NULL;
}

static void check_arrival(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        if (!step_yields_control(step) || step->call->kind == CALL_DELEGATE)
            continue;

        const struct step *use = expecting_ether(step);
        if ((!use && !unwraps(step)) || step_is_ether_option(step) ||
            !contract_is_whole(entry->contract))
            continue;

        cJSON *finding = audit_report(audit, "refused-ether", step, NULL,
                                      "This call pays ether to %s, which has no receive function, "
                                      "so %s reverts.",
                                      entry->contract->name, entry->name);
        audit_evidence(finding, step, "`%s` sends ether back", step_text(step));
        audit_evidence(finding, use, "the ether is expected here");
        return;
    }
}

void rule_stranded_ether(struct audit *audit, const struct entry *entry)
{
    if (entry->kind == ENTRY_CONSTRUCTOR)
        check_exit(audit, entry->contract);

    /* What is virtual is there for an heir, which may add a receive function. */
    if (entry_transacts(entry) && !(entry->function->traits & IS_VIRTUAL) &&
        !takes_plain_transfers(entry->contract))
        check_arrival(audit, entry);
}
