/* A function that sweeps out any token that it is told, including one that the contract keeps for
 * its users. */
#include "analysis/dataflow/search.h"
#include "analysis/ir/printer.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/state/deployment.h"
#include "analysis/standards/payments.h"

/* The variable that holds the address of the token which the step moves, or NULL. */
static const struct slot *token_kept_in(const struct payment *payment)
{
    const struct value *token = value_plain(payment->token);

    return token && token->kind == VALUE_STATE && !token->count && !token->slot->is_unknown
               ? token->slot
               : NULL;
}

/* A payout to a user of a token that the same call did not bring in. */
static bool pays_from_holdings(const struct step *step, struct payment *payment)
{
    return outsider_can_reach(step) && step_pays_out(step, payment) && token_kept_in(payment) &&
           payment->to->taint & FROM_SENDER && payment->amount &&
           payment->amount->transitive_taint & (FROM_STATE | FROM_ARGUMENT) &&
           !entry_is_paid(step->entry);
}

static bool excludes(const struct predicate *predicate, const void *token)
{
    return predicate->relation == UNEQUAL && value_same(value_plain(predicate->left), token) &&
           value_plain(predicate->right)->kind == VALUE_STATE && predicate->check->required;
}

static bool is_asked_about(const struct value *value, const void *token)
{
    for (unsigned i = 0; value->kind == VALUE_STATE && i < value->count; i++)
        if (value_same(value_plain(value->operands[i]), token))
            return true;
    return false;
}

/* By a list of tokens, or by a look at this very one. */
static bool spares(const struct entry *entry, const struct value *token, const struct slot *kept)
{
    FOR_EACH_STEP (check, STEP_CHECK, entry)
        if (value_reading(check->value, kept) || value_trace(check->value, is_asked_about, token))
            return true;
    return false;
}

static const struct step *exposed_payout(const struct entry *sweep, const struct value *token)
{
    struct payment payment;

    FOR_EACH (const struct entry, entry, sweep->contract->entries)
        FOR_EACH_STEP (step, STEP_CALL, entry)
            if (entry_transacts(entry) && pays_from_holdings(step, &payment) &&
                !spares(sweep, token, token_kept_in(&payment)))
                return step;
    return NULL;
}

void rule_loose_rescue(struct audit *audit, const struct entry *entry)
{
    struct payment payment;

    if (!entry_transacts(entry) || entry->end->access < ACCESS_APPOINTED)
        return;
    FOR_EACH_STEP (step, STEP_CALL, entry) {
        const struct value *token =
            step_pays_out(step, &payment) ? value_plain(payment.token) : NULL;
        const struct step *payout =
            token && token->kind == VALUE_ARGUMENT ? exposed_payout(entry, token) : NULL;

        if (!payout || !step_pays(payout, &payment))
            continue;

        const struct step *exclusion = check_beside(step, excludes, token);
        cJSON *finding =
            audit_report(audit, "unlimited-rescue", step, NULL,
                         "%s can send out `%s`, which %s owes to users%s.", entry->name,
                         value_text(value_plain(payment.token)), payout->entry->name,
                         exclusion ? ", although it refuses another of the contract's tokens" : "");
        audit_evidence(finding, exclusion, "this check spares only one token");
        audit_evidence(finding, step, "`%s` takes any other", step_text(step));
        audit_evidence(finding, payout, "this payment then finds too little");
    }
}
