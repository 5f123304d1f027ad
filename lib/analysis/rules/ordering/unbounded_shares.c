/* A deposit into another's vault, or a redemption, at whatever a share is worth by then. ERC-4626
 * takes no limit, and leaves it to the caller to check the result. */
#include "analysis/dataflow/search.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"

static bool is_outcome(const struct value *value, const void *context)
{
    const struct step *trade = context;

    return (value->kind == VALUE_REPLY &&
            (value->step == trade || value_replies_to(value, ROLE_PREVIEW))) ||
           (balance_holder(value) && step_reaches(trade, value->step));
}

static bool is_bound(const struct value *value, const struct step *trade)
{
    return value->taint & (FROM_ARGUMENT | FROM_ORACLE | FROM_STATE) &&
           !value_find(value, is_outcome, trade);
}

static bool bounds_outcome(const struct predicate *predicate, const void *trade)
{
    return predicate->relation >= BELOW && predicate->check->required &&
           ((is_bound(predicate->left, trade) &&
             value_trace(predicate->right, is_outcome, trade)) ||
            (is_bound(predicate->right, trade) && value_trace(predicate->left, is_outcome, trade)));
}

void rule_unbounded_shares(struct audit *audit, const struct entry *entry)
{
    if (!entry_is_callable(entry) || entry_is(entry, ROLE_VAULT_TRADE))
        return;

    FOR_EACH_STEP (step, STEP_CALL, entry) {
        const struct call *call = step->call;
        if (!call_is(call, ROLE_VAULT_TRADE) || call->replies->len != 1 ||
            check_beside(step, bounds_outcome, step))
            continue;

        bool is_router = outsider_can_reach(step) && call->receiver->taint == FROM_ARGUMENT &&
                         call_marked(call, ROLE_VAULT_TRADE, MARK_TO)->taint & FROM_SENDER;
        cJSON *finding = audit_report(
            audit, is_router ? "unbounded-shares" : "unbounded-shares-minor", step, NULL,
            "The result of the vault's %s is not compared with any limit, so an attacker who moves "
            "the price of its shares just before the call profits at %s cost.",
            call->name, is_router ? "the caller's" : "this contract's");
        audit_evidence(finding, step, "any number of shares or assets is accepted");
    }
}
