/* A trade that accepts any price, so that whoever trades just before and after it takes the
 * difference. */
#include "analysis/calls.h"
#include "analysis/markets.h"
#include "analysis/rule.h"
#include "analysis/search.h"

#define BOUNDLESS 0x1p120L

static bool is_next_to_nothing(const struct value *value)
{
    value = value_plain(value);
    if (value_is(value, "new"))
        return true;
    if (!value_is(value, "tuple"))
        return value->kind == VALUE_CONSTANT && value->number <= 1;
    for (unsigned i = 0; i < value->count; i++)
        if (!is_next_to_nothing(value->operands[i]))
            return false;
    return true;
}

static bool is_boundless(const struct value *value)
{
    value = value_plain(value);
    return value && value->kind == VALUE_CONSTANT && value->number >= BOUNDLESS;
}

/* A quote from the pool moves with the pool. */
static bool is_quoted_now(const struct value *limit)
{
    return limit && limit->origins & FROM_RESERVES && !(limit->origins & FROM_ORACLE);
}

static bool is_proceeds(const struct value *value, const void *context)
{
    const struct step *trade = context;

    if (call_is(trade->call, "swap") && value_replies_to(value, POOL_HOLDINGS))
        return true;
    return (value->kind == VALUE_REPLY && value->step == trade) ||
           (balance_holder(value) && step_reaches(trade, value->step));
}

/* With a pool of Uniswap 2 the amounts are the limit; with one of Uniswap 3, the price. */
static bool is_raw_and_open(const struct step *step)
{
    const struct value *price = call_argument(step->call, 3);

    if (step->access == ACCESS_UNKNOWN)
        return false;
    if (step->call->arguments->len == 5)
        return !(price->origins & FROM_ORACLE) && value_plain(price)->kind != VALUE_ARGUMENT &&
               price->name[0] != '.';
    return is_quoted_now(call_argument(step->call, 0)) ||
           is_quoted_now(call_argument(step->call, 1));
}

static bool is_stated(const struct value *limit, const struct step *trade)
{
    return limit->origins & (FROM_ARGUMENT | FROM_ORACLE) && !value_find(limit, is_proceeds, trade);
}

static bool bounds_proceeds(const struct claim *claim, const void *trade)
{
    return claim->relation >= BELOW &&
           ((is_stated(claim->left, trade) && value_find(claim->right, is_proceeds, trade)) ||
            (is_stated(claim->right, trade) && value_find(claim->left, is_proceeds, trade)));
}

/* The limit is no protection when a stranger sets it for funds that are not theirs. */
static bool is_set_by_stranger(const struct step *step, const struct value *limit)
{
    struct payment payment;
    bool spends_holdings = false;

    if (!limit || limit->origins != FROM_ARGUMENT || step->access != ACCESS_ANYONE ||
        step->entry->function->traits & IS_PAYABLE)
        return false;
    FOR_EACH (const struct step, other, step->entry->steps)
        if (other->kind == STEP_WRITE
                ? other->place->influences & FROM_CALLER
                : step_pays(other, &payment) && (payment.from || payment.to->origins & FROM_SENDER))
            return false;
    FOR_EACH (const struct value, argument, step->call->arguments) {
        if (argument->origins & FROM_CALLER)
            return false;
        spends_holdings |= value_find(argument, value_is_own_balance, NULL) != NULL;
    }
    return spends_holdings;
}

static const char *flaw_of(const struct step *step, const struct trade *trade)
{
    if (is_quoted_now(trade->least) || is_quoted_now(trade->most))
        return "takes its limit from the pool's own present quote";
    if ((trade->least && is_next_to_nothing(trade->least)) || is_boundless(trade->most) ||
        (trade->is_raw && is_raw_and_open(step)))
        return "accepts any price";
    return is_set_by_stranger(step, trade->least)
               ? "lets anyone set the limit for the contract's own funds"
               : NULL;
}

void rule_no_slippage_bound(struct audit *audit, const struct entry *entry)
{
    struct trade trade;

    FOR_EACH_STEP (step, STEP_CALL, entry) {
        const char *flaw = step_trades(step, &trade) ? flaw_of(step, &trade) : NULL;
        if (!flaw || entry_comparing(entry, bounds_proceeds, step))
            continue;

        const struct value *quote =
            value_source(trade.least ? trade.least : trade.most, FROM_RESERVES);

        cJSON *finding = audit_report(
            audit, "no-slippage-bound", step, NULL,
            "The call of %s %s, so an attacker can move the pool's price just before it, move it "
            "back just after, and keep the difference.",
            step->call->name, flaw);
        audit_evidence(finding, quote ? quote->step : NULL,
                       "the quote already reflects the attacker's trade");
        audit_evidence(finding, step, "the trade goes through at the attacker's price");
    }
}
