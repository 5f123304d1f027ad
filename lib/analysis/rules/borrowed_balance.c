/* Votes, rewards or power granted for the tokens that the caller holds at this instant, which can
 * be borrowed for one transaction. */
#include "analysis/calls.h"
#include "analysis/formula.h"
#include "analysis/markets.h"
#include "analysis/rule.h"
#include "analysis/search.h"

#define PRESENT_WEIGHT "balanceOf getVotes getCurrentVotes"

static bool weighs_caller(const struct step *step)
{
    const struct call *call = step->call;

    if (call->replies->len != 1 || !value_is_caller(value_plain(call_argument(call, 0))))
        return false;
    return (call_is(call, PRESENT_WEIGHT) && call->arguments->len == 1) ||
           (call_is(call, "balanceOfAt getPriorVotes getPastVotes") &&
            value_is(value_plain(call_argument(call, 1)), "block.number"));
}

/* Tokens that this call takes, burns or sends are not merely shown. */
static bool moves_token(const struct step *weighing)
{
    FOR_EACH_STEP(step, STEP_CALL, weighing->entry)
    if (step != weighing && !step->call->is_view &&
        value_alike(value_plain(step->call->receiver), value_plain(weighing->call->receiver)) &&
        !call_is(step->call, "mint balanceOf totalSupply"))
        return true;
    return false;
}

static bool is_supply(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_replies_to(value, "totalSupply");
}

static bool demands_share(const struct claim *claim, const void *weight)
{
    return claim->relation >= BELOW && value_contains(claim->right, weight) &&
           (value_find(claim->left, is_supply, NULL) || value_find(claim->right, is_supply, NULL));
}

static const char *grant_at(const struct step *step, const struct value *weight)
{
    struct payment payment;

    if (step->kind == STEP_WRITE && value_is_binary(value_formula(step->value), "+") &&
        value_contains(step->value, weight))
        return "it is added to a tally";
    if (step->kind == STEP_CALL && step_pays(step, &payment) && !payment.from &&
        value_contains(payment.amount, weight))
        return "it sets the amount paid";
    if (step->kind == STEP_CALL && call_is(step->call, "mint") &&
        value_contains(call_argument(step->call, 1), weight))
        return "it sets the amount minted";
    if (step->kind == STEP_CHECK && step->required && check_mentions(step, demands_share, weight))
        return "it passes for a share of the supply";
    return NULL;
}

void rule_borrowed_balance(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP(weighing, STEP_CALL, entry)
    {
        if (!outsider_can_reach(weighing) || !weighs_caller(weighing) || moves_token(weighing) ||
            !entry_effect(entry))
            continue;

        FOR_EACH (const struct step, step, entry->steps) {
            const char *grant = grant_at(step, weighing->call->replies->pdata[0]);
            if (!grant)
                continue;

            cJSON *finding = audit_report(audit, "borrowed-balance", weighing, NULL,
                                          "%s counts the tokens that its caller holds at this "
                                          "instant. An attacker can borrow them for the one call.",
                                          entry->name);
            audit_evidence(finding, weighing, "the borrowed balance is read");
            audit_evidence(finding, step, "%s", grant);
        }
    }
}
