/* A deposit of any token that is booked as it was asked for. A token that keeps a fee delivers
 * less, and the difference is later paid out of other users' deposits. */
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/cfg.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/permissionless.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/payments.h"

static bool is_balance_of(const struct value *value, const void *token)
{
    return value->kind == VALUE_REPLY && value_is_own_balance(value, NULL) &&
           value_alike(value_plain(value->step->call->receiver), token);
}

/* A payment of an amount that is read from the slot, or is taken off it. */
static const struct step *payout_from(const struct slot *books)
{
    struct payment payment;
    struct tally tally;

    FOR_EACH (const struct step, read, books->reads)
        FOR_EACH_STEP (step, STEP_CALL, read->entry) {
            if (!step_pays_out(step, &payment) || payment.asset != ASSET_TOKEN)
                continue;
            if (value_contains(payment.amount, read->value))
                return step;
            FOR_EACH (const struct step, write, books->writes)
                if (write->entry == read->entry && write_tallies(write, &tally) && !tally.adds &&
                    value_same(tally.amount, payment.amount))
                    return step;
        }
    return NULL;
}

static bool books(const struct step *write, const struct value *amount)
{
    struct tally tally;

    return write_tallies(write, &tally)
               ? tally.adds && value_same(value_plain(tally.amount), amount)
               : value_same(value_plain(write->value), amount);
}

void rule_unmeasured_deposit(struct audit *audit, const struct entry *entry)
{
    struct payment payment;

    FOR_EACH_STEP (call, STEP_CALL, entry) {
        if (!outsider_can_reach(call) || !step_collects(call, &payment) ||
            payment.asset != ASSET_TOKEN || !value_is(value_plain(payment.to), OP_THIS))
            continue;

        const struct value *token = value_plain(payment.token);
        if (!outsider_chooses(token) || entry_relies_on(entry, is_balance_of, token))
            continue;

        /* Whoever keeps a list of tokens may have left those with a fee out of it. */
        bool is_any_token = caller_picks(token) && !value_is_vetted(token, call);
        FOR_EACH_STEP (write, STEP_WRITE, entry) {
            const struct step *payout =
                books(write, value_plain(payment.amount)) && steps_share_path(write, call)
                    ? payout_from(write->place->slot)
                    : NULL;
            if (!payout)
                continue;

            cJSON *finding = audit_report(
                audit, is_any_token ? "unmeasured-deposit" : "unmeasured-deposit-minor", call, NULL,
                "%s books the amount that it asks for, in a token that users choose. One that "
                "keeps a fee on transfers delivers less, and the last to withdraw find nothing.",
                entry->name);
            audit_evidence(finding, call, "less than the amount arrives");
            audit_evidence(finding, write, "the whole amount is booked in `%s`",
                           write->place->slot->name);
            audit_evidence(finding, payout, "the whole amount is paid out");
        }
    }
}
