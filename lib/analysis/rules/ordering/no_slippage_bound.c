/* A trade that accepts any price, so that whoever trades just before and after it takes the
 * difference. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/ir/value.h"
#include "analysis/program/summaries.h"
#include "analysis/rules/rule.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/tolerance.h"

/* A quote from the pool moves with the pool. */
static bool is_quoted_now(const struct value *limit)
{
    return limit && limit->taint & FROM_RESERVES && !(limit->taint & FROM_ORACLE);
}

/* Whatever its name, it is asked of the pool about the very amount that is then traded. */
static bool is_own_quote(const struct value *value, const void *context)
{
    const struct call *trade = context;

    if (value->kind != VALUE_REPLY || !value_alike(value->step->call->receiver, trade->receiver) ||
        !value->step->call->is_view)
        return false;
    FOR_EACH (const struct value, asked, value->step->call->arguments)
        if (asked->taint && type_bits(asked->type) == 256 &&
            g_ptr_array_find(trade->arguments, asked, NULL))
            return true;
    return false;
}

static bool is_relayed_quote(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return reply_relays_spot_price(value) != NULL;
}

static const struct value *quote_in(const struct step *step, const struct trade *trade)
{
    const struct value *limits[] = {trade->least[0], trade->least[1], trade->most, trade->price};

    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        if (is_quoted_now(limits[i]))
            return value_source(limits[i], FROM_RESERVES);
    const struct value *quote = value_find(trade->least[0], is_own_quote, step->call);
    return quote ? quote : value_find(trade->least[0], is_relayed_quote, NULL);
}

/* What the trade gave, or the quote that it follows. */
static bool is_proceeds(const struct value *value, const void *context)
{
    const struct step *trade = context;

    return (value->kind == VALUE_REPLY && (value->step == trade || is_quoted_now(value))) ||
           (balance_holder(value) && step_reaches(trade, value->step));
}

/* By the caller, by a feed, or at a rate that the contract keeps. */
static bool is_stated(const struct value *limit, const struct step *trade)
{
    return (limit->taint & (FROM_ARGUMENT | FROM_PAYMENT | FROM_ORACLE) ||
            (value_is_quotient(limit, NULL) && limit->taint & (FROM_STATE | FROM_REPLY))) &&
           !value_find(limit, is_proceeds, trade);
}

static bool bounds_proceeds(const struct predicate *predicate, const void *trade)
{
    return predicate->relation >= BELOW && predicate->check->required &&
           ((is_stated(predicate->left, trade) &&
             value_trace(predicate->right, is_proceeds, trade)) ||
            (is_stated(predicate->right, trade) &&
             value_find(predicate->left, is_proceeds, trade)));
}

/* A tip for making the call is not the caller's stake in the trade. */
static bool involves_callers_funds(const struct step *step, const struct step *trade)
{
    struct payment payment;

    if (step->kind == STEP_WRITE)
        return step->place->transitive_taint & FROM_CALLER;
    return step_pays(step, &payment) &&
           (payment.from || (payment.to->taint & FROM_SENDER && step_reaches(trade, step) &&
                             !value_is_quotient(payment.amount, NULL)));
}

/* Fees or rewards that the contract has counted up, and now spends. */
static bool is_common_fund(const struct value *value)
{
    return value->kind == VALUE_STATE && value->count == 0 && type_bits(value->type) &&
           entry_writing(value->step->entry, value->slot);
}

/* The limit is no protection when a stranger sets it for funds that are not theirs. */
static bool is_set_by_stranger(const struct step *step, const struct value *limit)
{
    bool spends_holdings = false;

    if (!limit || limit->taint != FROM_ARGUMENT || step->access != ACCESS_ANYONE ||
        step->entry->function->traits & IS_PAYABLE)
        return false;
    FOR_EACH (const struct step, other, step->entry->steps)
        if (involves_callers_funds(other, step))
            return false;
    FOR_EACH (const struct value, argument, step->call->arguments) {
        if (argument->taint & FROM_CALLER)
            return false;
        spends_holdings |=
            value_find(argument, value_is_own_balance, NULL) || is_common_fund(argument);
    }
    return spends_holdings;
}

/* Code that deals with a pool itself may leave the limit to its callers, or first hold the pool's
 * price against its average. */
static const char *flaw_of(const struct step *step, const struct trade *trade)
{
    if (trade->is_raw &&
        (step->access == ACCESS_UNKNOWN || entry_calling(step->entry, ROLE_AVERAGE)))
        return NULL;
    if (quote_in(step, trade))
        return "takes its limit from the pool's own present quote";
    if (trade_accepts_any_price(trade))
        return "accepts any price";
    return is_set_by_stranger(step, trade->least[0])
               ? "lets anyone set the limit for the contract's own funds"
               : NULL;
}

void rule_no_slippage_bound(struct audit *audit, const struct entry *entry)
{
    struct trade trade;

    FOR_EACH_STEP (step, STEP_CALL, entry) {
        const char *flaw = step_trades(step, &trade) ? flaw_of(step, &trade) : NULL;
        if (!flaw || check_beside(step, bounds_proceeds, step))
            continue;

        const struct value *quote = quote_in(step, &trade);
        /* Wrappers take a limit too, and callers rightly waive it where the rate is fixed. */
        bool is_minor = trade.is_inferred && !quote && trade_accepts_any_price(&trade);
        cJSON *finding = audit_report(
            audit, is_minor ? "no-slippage-bound-minor" : "no-slippage-bound", step, NULL,
            "The call of %s %s, so an attacker can move the pool's price just before it, move it "
            "back just after, and keep the difference.",
            step->call->name, flaw);
        audit_evidence(finding, quote ? quote->step : NULL,
                       "the quote already reflects the attacker's trade");
        audit_evidence(finding, step, "the trade goes through at the attacker's price");
    }
}
