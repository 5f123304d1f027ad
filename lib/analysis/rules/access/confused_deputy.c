/* One contract holds funds and obeys another, which passes on any caller's order. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/guard.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/principals.h"
#include "analysis/program/resolve.h"
#include "analysis/program/summaries.h"
#include "analysis/rules/rule.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"
#include "analysis/security/toll.h"
#include "analysis/standards/payments.h"

/* The callee is told who asks, and charges them or looks at their standing. */
static bool names_caller_as_source(const struct summary *summary)
{
    return summary->flows[FLOW_CHARGED][PARTY_CALLER] || summary->flows[FLOW_DEBITED][PARTY_CALLER];
}

/* What is taken from one named account is credited to another. */
static bool moves_credit(const struct step *debit)
{
    struct tally tally;

    FOR_EACH (const struct step, write, debit->place->slot->writes)
        if (steps_share_path(write, debit) && write_tallies(write, &tally) && tally.adds &&
            !values_share_keys(write->place, debit->place))
            return named_account(debit->place) != NULL;
    return false;
}

/* A step of the callee that pays out to, or takes from, an account that the caller names. */
static const struct step *harm_of(const struct step *order)
{
    static const enum flow flows[] = {FLOW_TOKENS, FLOW_ETHER, FLOW_CHARGED, FLOW_DEBITED};
    const struct summary *summary = call_summary(order);

    if (!summary || names_caller_as_source(summary))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(flows); i++)
        for (enum party party = 0; party <= PARTY_CALLER; party++) {
            const struct step *step = summary->flows[flows[i]][party];

            if (step && step->access >= ACCESS_APPOINTED && step->gate && !step_is_earned(step) &&
                (step->call || moves_credit(step)) &&
                step->entry->contract != order->entry->contract)
                return step;
        }
    return NULL;
}

/* The caller names the amount, or it is all that the callee says it has. */
static bool orders_amount(const struct step *order)
{
    FOR_EACH (const struct value, argument, order->call->arguments)
        if (is_number_argument(argument, NULL) ||
            (argument->kind == VALUE_REPLY && type_bits(argument->type) &&
             !step_is_effect(argument->step) &&
             value_same(argument->operands[0], order->call->receiver) && argument->count == 1))
            return true;
    return false;
}

void rule_confused_deputy(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (order, STEP_CALL, entry) {
        if (order->access != ACCESS_ANYONE || order->call->kind != CALL_FUNCTION ||
            !step_is_effect(order) || !orders_amount(order))
            continue;

        const struct step *harm = harm_of(order);
        if (!harm || !step_is_free(order) || step_depends_on_caller(order) ||
            barrier_of(order, step_pays_for, NULL, order))
            continue;

        const struct entry *callee = harm->entry;
        cJSON *finding = audit_report(
            audit, "confused-deputy", order, step_entry_site(order),
            "%s lets anyone order %s.%s to move funds for an account of their choice. %s obeys, "
            "because the order comes from %s.",
            entry->name, callee->contract->name, callee->name, callee->contract->name,
            entry->contract->name);
        audit_evidence(finding, order, "`%s` passes the order on, with no check of the caller",
                       step_text(order));
        audit_evidence(finding, harm->gate, "%s checks only which contract is calling",
                       callee->contract->name);
        audit_evidence(finding, harm, "`%s` moves the funds", step_text(harm));
    }
}
