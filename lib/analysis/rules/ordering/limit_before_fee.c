/* The caller's least result is checked, and a fee is taken off afterwards. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/permissionless.h"
#include "analysis/standards/trades.h"

static bool sets_floor(const struct predicate *predicate, const void *amount)
{
    const struct value *least = value_plain(predicate->left);

    return predicate->relation >= BELOW && predicate->check->required && caller_picks(least) &&
           !value_contains(amount, least) && value_same(value_plain(predicate->right), amount);
}

/* The check or the trade that holds the amount to a limit of the caller's; or NULL. */
static const struct step *limit_on(const struct step *payout, const struct value *amount)
{
    struct trade trade;

    if (amount->kind == VALUE_REPLY && step_trades(amount->step, &trade) &&
        caller_picks(trade.least[0]))
        return amount->step;
    return check_beside(payout, sets_floor, amount);
}

/* A caller who names the fee has allowed for it in their limit. */
static bool is_own_rate(const struct value *value, const void *gross)
{
    return is_number_argument(value, NULL) && !value_contains(gross, value);
}

void rule_limit_before_fee(struct audit *audit, const struct entry *entry)
{
    struct payment payment;

    FOR_EACH (const struct step, step, entry->steps) {
        if (!outsider_can_reach(step) || !step_settles(step, &payment) || payment.from ||
            !payment.amount || !(payment.to->taint & FROM_SENDER))
            continue;

        const struct value *net = value_plain(payment.amount);
        if (!value_is_binary(net, OP_SUB))
            continue;

        const struct value *gross = value_plain(net->operands[0]), *fee = net->operands[1];
        const struct step *limit = gross->taint & ~FROM_ARGUMENT && value_contains(fee, gross) &&
                                           value_find(fee, value_is_quotient, NULL)
                                       ? limit_on(step, gross)
                                       : NULL;
        if (!limit || limit_on(step, net) || value_find(fee, is_own_rate, gross))
            continue;

        cJSON *finding = audit_report(audit, "limit-before-fee", limit, step_site_with(limit, step),
                                      "%s checks its caller's limit and then takes a fee, so they "
                                      "can get less than the least that they accept.",
                                      entry->name);
        audit_evidence(finding, limit, "the limit is held against the gross amount");
        audit_evidence(finding, step, "the net amount is paid");
    }
}
