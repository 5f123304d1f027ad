/* A market of the contract's own whose price moves with each trade, and whose trader cannot state
 * the worst result that they accept. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/resolve.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/trades.h"

#define OFFER (FROM_ARGUMENT | FROM_PAYMENT)

static bool is_holding(const struct value *value, const void *context)
{
    if (value->kind == VALUE_STATE)
        return entry_writing(context, value->slot) && type_bits(value->type);
    return value_is(balance_holder(value), OP_THIS) || value_is_reserve(value, NULL);
}

/* A balance of ether has the payment in it already. */
static bool is_holding_before_payment(const struct value *value)
{
    return value_is_binary(value, OP_SUB) &&
           (value_is(value_plain(value->operands[1]), OP_MSG_VALUE) ||
            (value_is(value_plain(value->operands[0]), OP_BALANCE) &&
             value->step->entry->function->traits & IS_PAYABLE));
}

static bool is_holding_after_trade(const struct value *value, const struct entry *entry)
{
    if (!value_is_binary(value, OP_ADD) && !value_is_binary(value, OP_SUB))
        return false;
    for (unsigned i = 0; i < 2; i++)
        if (value->operands[i]->taint & OFFER &&
            value_find(value->operands[1 - i], is_holding, entry))
            return !is_holding_before_payment(value);
    return false;
}

/* y - k / (x + offer), where the pool keeps its product k. */
static bool is_taken_from_holding(const struct value *quotient)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, quotient->step->entry)
        if (step_computes(step, OP_SUB) && step->value->operands[1] == quotient &&
            is_holding(value_plain(step->value->operands[0]), step->entry))
            return true;
    return false;
}

/* The curve of a constant product: offer * y / (x + offer) or x * y / (x + offer), the square of
 * that divisor where the fee grows with the trade, or the bare ratio of two balances. */
static bool follows_curve(const struct step *step)
{
    const struct value *dividend = value_formula(step->value->operands[0]);
    const struct value *divisor = value_formula(step->value->operands[1]);

    if (value_is_own_balance(divisor, NULL))
        return dividend->taint & OFFER && value_find(dividend, value_is_own_balance, NULL);
    if (value_is_binary(divisor, OP_EXP) || value_is_binary(divisor, OP_MUL))
        divisor = value_formula(divisor->operands[0]);
    return is_holding_after_trade(divisor, step->entry) &&
           ((value_is_binary(dividend, OP_MUL) && value_find(dividend, is_holding, step->entry)) ||
            is_taken_from_holding(step->value));
}

static bool is_sold_count(const struct value *value, const void *entry)
{
    if (value->kind != VALUE_STATE || value->count > 0)
        return false;
    FOR_EACH (const struct step, write, value->slot->writes) {
        const struct value *sum = value_formula(write->value);
        if (write->entry == entry &&
            (value_is_binary(sum, OP_ADD) || value_is_binary(sum, OP_SUB)) &&
            value_plain(sum->operands[1])->kind == VALUE_ARGUMENT)
            return true;
    }
    return false;
}

static bool is_divided_by_state(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is_binary(value, OP_DIV) &&
           value->operands[1]->taint & (FROM_STATE | FROM_REPLY | FROM_BALANCE);
}

/* offer * f(sold so far), with nothing to divide it by: a bonding curve, not a share of a pool. */
static bool follows_supply(const struct step *step, const struct value *amount)
{
    return step->value->taint & FROM_ARGUMENT &&
           value_find(step->value, is_sold_count, step->entry) &&
           !value_find(amount, is_divided_by_state, NULL);
}

static bool counts_result(const struct value *value, const void *context)
{
    const struct value *quotient = context;
    struct tally tally;

    if (value->kind != VALUE_STATE || value->count > 0)
        return false;
    FOR_EACH (const struct step, write, value->slot->writes)
        if (write->entry == quotient->step->entry && write_tallies(write, &tally) &&
            value_same(tally.amount, quotient))
            return true;
    return false;
}

/* offer / (base + f(sold so far)): the same curve, for a buyer who states what they pay. */
static bool follows_sales(const struct step *step)
{
    const struct value *price = value_formula(step->value->operands[1]);

    return value_is_binary(price, OP_ADD) && value_find(price, counts_result, step->value) &&
           !value_find(price, is_divided_by_state, NULL);
}

static bool is_other_share(const struct value *value, const void *context)
{
    const struct value *share = context;

    return value_is_binary(value, OP_DIV) && value->operands[0]->taint & OFFER &&
           !value_alike(value->operands[0], share->operands[0]) &&
           !value_alike(value->operands[1], share->operands[1]) &&
           is_holding(value_plain(value->operands[1]), share->step->entry);
}

static bool is_lesser_share(const struct value *value, const void *share)
{
    const struct value *options[2];

    for (unsigned i = 0; value_chooses(value, options) && i < 2; i++)
        if (options[i] == share && is_other_share(options[1 - i], share))
            return true;
    return false;
}

/* min(a * supply / x, b * supply / y): whatever is offered beyond the pool's ratio is lost. */
static bool follows_ratio(const struct step *step, const struct value *amount)
{
    return is_holding(value_plain(step->value->operands[1]), step->entry) &&
           value_find(amount, is_lesser_share, step->value);
}

static bool limits(const struct predicate *predicate, const void *result)
{
    bool on_left = value_contains(predicate->left, result);

    return on_left != value_contains(predicate->right, result) &&
           (on_left ? predicate->right : predicate->left)->taint & OFFER &&
           !((on_left ? predicate->right : predicate->left)->taint & FROM_STATE);
}

static const struct step *settlement_at_moving_price(const struct step *step)
{
    struct payment payment;

    FOR_EACH (const struct step, later, step->entry->steps) {
        if (!step_settles(later, &payment) || !value_contains(payment.amount, step->value))
            continue;
        if (step_computes(step, OP_DIV)
                ? follows_curve(step) || follows_sales(step) || follows_ratio(step, payment.amount)
                : step_pays(later, &payment) && follows_supply(step, payment.amount))
            return later;
    }
    return NULL;
}

/* A pool that calls back for its payment serves routers, and they set the limits. */
static bool serves_routers(const struct entry *entry)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (step->call->kind == CALL_FUNCTION && value_is_caller(step->call->receiver) &&
            !step->call->is_view && !call_is(step->call, ROLE_RECEIVER_HOOK) &&
            !step_pays(step, &payment))
            return true;
    return false;
}

static void report(struct audit *audit, const struct step *price, const struct step *settlement)
{
    cJSON *finding = audit_report(
        audit, "unbounded-trade", settlement, step_entry_site(settlement),
        "%s trades at a price that earlier trades move, and its caller cannot set a limit, "
        "so an attacker can trade just before and after them at their cost.",
        settlement->entry->name);

    audit_evidence(finding, price,
                   "the price is computed from holdings that earlier trades change");
    audit_evidence(finding, settlement, "the trade is settled at that price, however bad it is");
}

/* The division by which a market that only trusted code may call prices a trade with no limit. */
static const struct step *unlimited_price_in(const struct entry *market)
{
    if (!market->end || outsider_can_reach(market->end) || !entry_calls_out(market))
        return NULL;
    FOR_EACH_STEP (step, STEP_ARITHMETIC, market)
        if (step_computes(step, OP_DIV) && follows_curve(step) &&
            !entry_comparing(market, limits, step->value))
            return step;
    return NULL;
}

static bool is_outcome(const struct value *value, const void *call)
{
    return (value->kind == VALUE_REPLY && value->step == call) ||
           (balance_holder(value) && step_reaches(call, value->step));
}

static bool limits_outcome(const struct predicate *predicate, const void *call)
{
    return predicate->relation >= BELOW && ((predicate->left->taint == FROM_ARGUMENT &&
                                             value_find(predicate->right, is_outcome, call)) ||
                                            (predicate->right->taint == FROM_ARGUMENT &&
                                             value_find(predicate->left, is_outcome, call)));
}

/* A call on another path, which hands the whole job to other code, does not count. */
static bool is_passed_on(const struct value *argument, const struct step *trade)
{
    FOR_EACH_STEP (step, STEP_CALL, trade->entry)
        FOR_EACH (const struct value, given, step->call->arguments)
            if (value_contains(given, argument) &&
                (step == trade || step_reaches(step, trade) || step_reaches(trade, step)))
                return true;
    return false;
}

/* A router may work out the result beforehand, from the market's state, and bound that. */
static bool limits_quote(const struct predicate *predicate, const void *trade)
{
    bool is_least = predicate->left->taint == FROM_ARGUMENT;
    const struct value *limit = is_least ? predicate->left : predicate->right;
    const struct value *quote = is_least ? predicate->right : predicate->left;

    return predicate->relation >= BELOW && predicate->check->required &&
           limit->taint == FROM_ARGUMENT && quote->taint & FROM_REPLY &&
           !is_passed_on(limit, trade);
}

static bool passes_offer(const struct call *call)
{
    FOR_EACH (const struct value, argument, call->arguments)
        if (argument->taint & OFFER && type_bits(argument->type))
            return true;
    return call->ether && call->ether->taint & OFFER;
}

/* Nobody can trade ahead in a market that the same call creates. */
static bool creates_contract(const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (step->call->kind == CALL_CREATE)
            return true;
    return false;
}

/* The entry is the users' door to a market in another of the project's contracts. */
static void check_relay(struct audit *audit, const struct step *step)
{
    if (!outsider_can_reach(step) || step->call->is_view || !passes_offer(step->call))
        return;
    FOR_EACH (const struct entry, market, call_entries(step)) {
        const struct step *price = unlimited_price_in(market);

        if (price && !check_beside(step, limits_outcome, step) &&
            !check_beside(step, limits_quote, step) && !creates_contract(step->entry))
            report(audit, price, step);
    }
}

void rule_unbounded_trade(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_CALL, entry)
        check_relay(audit, step);
    FOR_EACH_STEP (step, STEP_ARITHMETIC, entry) {
        if (!step_computes(step, OP_DIV) && !step_computes(step, OP_MUL) &&
            !step_computes(step, OP_EXP))
            continue;
        if (!outsider_can_reach(step) || !(step->value->taint & OFFER))
            continue;

        const struct step *settlement = settlement_at_moving_price(step);
        if (settlement && !check_beside(settlement, limits, step->value) && !serves_routers(entry))
            report(audit, step, settlement);
    }
}
