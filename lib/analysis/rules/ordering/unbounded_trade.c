/* A market of the contract's own whose price moves with each trade, and whose trader cannot state
 * the worst result that they accept. */
#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/trades.h"

#define OFFER (FROM_ARGUMENT | FROM_PAYMENT)

static bool is_holding(const struct value *value, const void *context)
{
    if (value->kind == VALUE_STATE)
        return entry_writing(context, value->slot) && type_bits(value->type);
    return value_is(balance_holder(value), OP_THIS);
}

static bool is_holding_before_payment(const struct value *value)
{
    return value_is_binary(value, OP_SUB) &&
           value_is(value_plain(value->operands[1]), OP_MSG_VALUE);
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
    return value_is_binary(dividend, OP_MUL) && value_find(dividend, is_holding, step->entry) &&
           (value_is_binary(divisor, OP_ADD) || value_is_binary(divisor, OP_SUB)) &&
           divisor->taint & OFFER && !is_holding_before_payment(divisor) &&
           value_find(divisor, is_holding, step->entry);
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

void rule_unbounded_trade(struct audit *audit, const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, entry) {
        if (!step_computes(step, OP_DIV) && !step_computes(step, OP_MUL) &&
            !step_computes(step, OP_EXP))
            continue;
        if (!outsider_can_reach(step) || !(step->value->taint & OFFER))
            continue;

        const struct step *settlement = settlement_at_moving_price(step);
        if (!settlement || check_beside(settlement, limits, step->value) || serves_routers(entry))
            continue;

        cJSON *finding = audit_report(
            audit, "unbounded-trade", settlement, step_entry_site(settlement),
            "%s trades at a price that earlier trades move, and its caller cannot set a limit, "
            "so an attacker can trade just before and after them at their cost.",
            entry->name);
        audit_evidence(finding, step,
                       "the price is computed from holdings that earlier trades change");
        audit_evidence(finding, settlement,
                       "the trade is settled at that price, however bad it is");
    }
}
