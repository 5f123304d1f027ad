/* One sum for amounts of whichever token the caller names, so that one token counts for another. */
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/payments.h"

/* The token is a part of the key, or is stored in the same record. */
static bool is_kept_apart(const struct step *sum, const struct value *token)
{
    if (value_trace(sum->place, value_is_same, token))
        return true;
    FOR_EACH_STEP (write, STEP_WRITE, sum->entry)
        if (value_contains(write->value, token))
            return true;
    return false;
}

static bool pins(const struct predicate *predicate, const void *token)
{
    return predicate->relation == EQUAL && value_same(value_plain(predicate->left), token) &&
           !value_is_number(predicate->right, 0);
}

/* A step that decides on the sum, which is then more than a statistic. */
static const struct step *decision_on(const struct slot *sum)
{
    struct payment payment;

    FOR_EACH (const struct step, read, sum->reads)
        FOR_EACH (const struct step, step, read->entry->steps)
            if ((step->kind == STEP_CHECK && step->required && value_reading(step->value, sum)) ||
                (step_pays(step, &payment) && value_reading(payment.amount, sum)))
                return step;
    FOR_EACH (const struct step, write, sum->writes)
        if (write->place->count && write_debits(write) && payout_after(write))
            return payout_after(write);
    return NULL;
}

static bool asks_for_decimals(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        if (entry_calling(entry, ROLE_DECIMALS))
            return true;
    return false;
}

void rule_mixed_tokens(struct audit *audit, const struct entry *entry)
{
    struct payment payment;
    struct tally tally;

    FOR_EACH_STEP (call, STEP_CALL, entry) {
        if (!outsider_can_reach(call) || !step_pays(call, &payment) || payment.asset != ASSET_TOKEN)
            continue;

        const struct value *token = value_plain(payment.token);
        if (token->kind != VALUE_ARGUMENT)
            continue;
        FOR_EACH_STEP (write, STEP_WRITE, entry) {
            if (!write_tallies(write, &tally) ||
                !value_same(value_plain(tally.amount), value_plain(payment.amount)) ||
                !steps_share_path(write, call) || is_kept_apart(write, token) ||
                guard_of(write, pins, token))
                continue;

            const struct step *decision = decision_on(write->place->slot);
            if (!decision || asks_for_decimals(entry->contract))
                continue;

            cJSON *finding = audit_report(
                audit, "mixed-tokens", write, NULL,
                "`%s` counts amounts of whichever token the caller of %s names, as if all tokens "
                "had the same decimals and worth.",
                write->place->slot->name, entry->name);
            audit_evidence(finding, call, "the caller chooses the token");
            audit_evidence(finding, write, "its amount goes into a sum that all tokens share");
            audit_evidence(finding, decision, "that sum is relied on here");
        }
    }
}
