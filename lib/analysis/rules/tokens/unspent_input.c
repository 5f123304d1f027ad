/* The caller pays in the most that a trade may need, and what the trade leaves over is not given
 * back. */
#include "analysis/ir/cfg.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/trades.h"

/* It takes no more than it needs: a swap for an exact output, or a deposit at the pool's ratio. */
static bool may_spend(const struct step *step, const struct value *amount)
{
    struct trade trade;

    if (!step_trades(step, &trade))
        return false;
    if (trade.most)
        return value_same(value_plain(trade.most), amount);
    FOR_EACH (const struct value, argument, step->call->arguments)
        if (call_is(step->call, ROLE_RATIO_DEPOSIT) && value_same(value_plain(argument), amount))
            return true;
    return false;
}

static bool tells_spending(const struct value *value, const void *context)
{
    const struct step *trade = context;
    bool is_last_reply = call_is(trade->call, ROLE_RATIO_DEPOSIT) && value->position == 2;

    return (value->kind == VALUE_REPLY && value->step == trade && !is_last_reply) ||
           (value_is_own_balance(value, NULL) && step_reaches(trade, value->step));
}

/* What was spent goes into a refund, the books or a check, or is left to a caller. */
static bool minds_spending(const struct step *trade)
{
    FOR_EACH (const struct step, step, trade->entry->steps) {
        if (!step_reaches(trade, step))
            continue;
        if ((step->kind == STEP_WRITE || step->kind == STEP_CHECK) &&
            value_find(step->value, tells_spending, trade))
            return true;
        if (step->call && value_find(step->call->ether, tells_spending, trade))
            return true;
        for (guint i = 0; step->call && i < step->call->arguments->len; i++)
            if (value_find(step->call->arguments->pdata[i], tells_spending, trade))
                return true;
    }
    return trade->entry->is_opaque;
}

void rule_unspent_input(struct audit *audit, const struct entry *entry)
{
    struct payment payment;

    FOR_EACH_STEP (intake, STEP_CALL, entry) {
        if (!outsider_can_reach(intake) || !step_collects(intake, &payment) ||
            !value_is_caller(payment.from) || !value_is(value_plain(payment.to), OP_THIS))
            continue;
        FOR_EACH_STEP (trade, STEP_CALL, entry) {
            if (!step_reaches(intake, trade) || !may_spend(trade, value_plain(payment.amount)) ||
                minds_spending(trade))
                continue;

            cJSON *finding = audit_report(audit, "unspent-input", trade, NULL,
                                          "%s may spend less than the caller of %s has paid in, "
                                          "and the rest is not given back.",
                                          trade->call->name, entry->name);
            audit_evidence(finding, intake, "the caller pays in the whole amount");
            audit_evidence(finding, trade, "a part of it is spent, and nothing looks at how much");
        }
    }
}
