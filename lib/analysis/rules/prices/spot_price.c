/* A price taken from what a pool holds at this instant, which a flash loan can set at will. */
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/taint.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"
#include "analysis/program/summaries.h"
#include "analysis/rules/rule.h"
#include "analysis/security/access.h"
#include "analysis/standards/calls.h"
#include "analysis/standards/markets.h"
#include "analysis/standards/trades.h"

static const struct value *token_of(const struct value *balance)
{
    return balance->kind == VALUE_REPLY ? value_plain(balance->step->call->receiver) : NULL;
}

/* Another balance of the same holder, or the supply of the holder's own token. */
static bool is_counterpart(const struct value *value, const void *balance)
{
    const struct value *holder = balance_holder(balance);

    if (value_replies_to(value, ROLE_SUPPLY))
        return !value_is(holder, OP_THIS) && value_alike(token_of(value), holder);
    return value_alike(balance_holder(value), holder) && token_of(value) != token_of(balance) &&
           !value_alike(token_of(value), token_of(balance));
}

static bool is_pool_balance(const struct value *value, const void *divisor)
{
    return balance_holder(value) && !value_is_caller(balance_holder(value)) &&
           value_find(divisor, is_counterpart, value) && !value_contains(divisor, value);
}

/* The product of both reserves is what a trade cannot move: fair pricing starts from it. */
static bool uses_invariant(const struct entry *entry)
{
    FOR_EACH_STEP (step, STEP_ARITHMETIC, entry)
        if (step_computes(step, OP_MUL) && !step_in_numeric_kernel(step) &&
            value_find(step->value->operands[0], value_is_reserve, NULL) &&
            value_find(step->value->operands[1], value_is_reserve, NULL))
            return true;
    return false;
}

static bool is_spot_only(const struct value *value)
{
    return value->taint & (FROM_RESERVES | FROM_BALANCE) && !(value->taint & FROM_ORACLE);
}

static bool is_average(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_replies_to(value, ROLE_AVERAGE);
}

/* Whether the pool's price is compared with a feed's, subtracted, or divided by its average. */
static bool holds_against_oracle(const struct entry *entry)
{
    FOR_EACH (const struct value, value, entry->values) {
        if (value->kind != VALUE_OPERATION || value->count != 2 ||
            !(op_is_ordering(value->op) || value_is(value, OP_SUB) ||
              (value_is(value, OP_DIV) && value->taint & FROM_ORACLE &&
               value_find(value, is_average, NULL))))
            continue;
        for (unsigned i = 0; i < 2; i++)
            if (is_spot_only(value->operands[i]) && value->operands[1 - i]->taint & FROM_ORACLE &&
                !(value->operands[1 - i]->taint & FROM_RESERVES))
                return true;
    }
    return false;
}

static bool is_callers_limit(const struct predicate *predicate, const void *unused G_GNUC_UNUSED)
{
    return predicate->relation >= BELOW && predicate->left->taint == FROM_ARGUMENT &&
           predicate->right->taint & FROM_REPLY;
}

/* A router reads a pool in order to add to it, within the limits that its caller states. */
static bool provides_within_limits(const struct step *source)
{
    FOR_EACH_STEP (step, STEP_CALL, source->entry)
        if ((call_is(source->call, ROLE_RESERVES) || call_is(source->call, ROLE_SPOT_PRICE)) &&
            (call_is(step->call, ROLE_MINT) || call_is(step->call, ROLE_BURN)) &&
            step->call->arguments->len != 2 /* a token's takes two */)
            return check_beside(source, is_callers_limit, NULL);
    return false;
}

/* Asking only whether it is zero, to learn whether the pool exists, relies on no price. */
static bool is_relied_on(const struct value *price)
{
    const struct step *use = value_use(price);

    FOR_EACH_STEP (step, STEP_ARITHMETIC, price->step->entry)
        if (use && value_contains(step->value, price))
            return true;
    return use && !(use->kind == STEP_CHECK && op_is_equality(use->value->op));
}

/* Sizing a trade by the pool that takes it is no valuation, and no-slippage-bound judges it. */
static bool sizes_trade(const struct value *price)
{
    struct trade trade;

    FOR_EACH_STEP (step, STEP_CALL, price->step->entry) {
        if (!step_trades(step, &trade) && !call_is(step->call, ROLE_SWAP))
            continue;
        FOR_EACH (const struct value, argument, step->call->arguments)
            if (value_contains(argument, price))
                return true;
    }
    return false;
}

/* It takes one asset, and pays another at a rate that its balances set. */
static bool swaps_holdings(const struct entry *entry)
{
    struct payment payment;

    FOR_EACH_STEP (step, STEP_CALL, entry)
        if (outsider_can_reach(step) && step_pays_out(step, &payment) &&
            value_find(payment.amount, value_is_own_balance, NULL))
            return entry_is_paid(entry);
    return false;
}

static bool is_pool(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        if (swaps_holdings(entry))
            return true;
    return false;
}

/* Its own balances are a price only if it is a pool, and a pool must trade at that price. */
static bool is_own_business(const struct value *balance, const struct value *ratio)
{
    struct payment payment;

    if (!value_is(balance_holder(balance), OP_THIS))
        return false;
    if (!is_pool(ratio->step->entry->contract))
        return true;
    FOR_EACH_STEP (step, STEP_CALL, ratio->step->entry)
        if (step_pays(step, &payment) && value_contains(payment.amount, ratio) &&
            ratio->operands[1]->taint & (FROM_ARGUMENT | FROM_PAYMENT))
            return true;
    return ratio->operands[1]->taint & FROM_ARGUMENT;
}

static void report(struct audit *audit, const struct step *source, const struct value *price)
{
    const struct entry *entry = source->entry;

    if (!is_relied_on(price) || sizes_trade(price) || holds_against_oracle(entry) ||
        provides_within_limits(source))
        return;

    cJSON *finding =
        audit_report(audit, "spot-price", price->step, step_site_with(price->step, source),
                     "The price from `%s` is that of this instant. An attacker can "
                     "move it with borrowed funds, call %s, and move it back.",
                     step_text(source), entry->name);
    audit_evidence(finding, source, "the pool is read after the attacker has moved its price");
    audit_evidence(finding, value_use(price), "the manipulated price is used here");
}

static bool is_result_of_action(const struct value *value)
{
    return value->kind == VALUE_REPLY && !value->step->call->is_view;
}

/* A market that adds its own trade to the reserves is keeping its books, and values nothing. */
static bool is_reserve_after_trade(const struct value *value, const void *unused)
{
    return (value_is_binary(value, OP_ADD) || value_is_binary(value, OP_SUB)) &&
           value_is_reserve(value_plain(value->operands[0]), unused) &&
           is_result_of_action(value_plain(value->operands[1]));
}

static void check_ratio(struct audit *audit, const struct step *step)
{
    const struct value *dividend = step->value->operands[0], *divisor = step->value->operands[1];
    const struct value *reserve = value_find(step->value, value_is_reserve, NULL);
    const struct value *balance = value_find(dividend, is_pool_balance, divisor);

    if (value_contains(dividend, divisor))
        return; /* as in SafeMath's test of a product */
    if (value_find(divisor, is_reserve_after_trade, NULL))
        return;
    if (reserve && divisor->taint & FROM_REPLY && value_find(dividend, value_is_reserve, NULL) &&
        !uses_invariant(step->entry))
        report(audit, reserve->step, step->value);
    else if (balance && !(divisor->taint & FROM_ORACLE) && !is_own_business(balance, step->value))
        report(audit, balance->step, step->value);
}

/* A reserve times a feed's price is what the pool is worth only while nobody has tilted it. */
static void check_valuation(struct audit *audit, const struct step *step)
{
    for (unsigned i = 0; i < 2; i++) {
        const struct value *reserve = value_plain(step->value->operands[i]);
        if (value_is_reserve(reserve, NULL) && step->value->operands[1 - i]->taint & FROM_ORACLE &&
            !uses_invariant(step->entry))
            report(audit, reserve->step, step->value);
    }
}

static bool steps_by(const struct step *write, enum op op)
{
    return outsider_can_reach(write) && !keyed_by(write->place, FROM_CALLER) &&
           value_is_binary(value_formula(write->value), op) &&
           write->value->taint & (FROM_ARGUMENT | FROM_PAYMENT | FROM_BALANCE);
}

static bool is_priced_by(const struct step *write, const struct slot *reserve)
{
    return value_reading(value_formula(write->value)->operands[1], reserve) &&
           value_find(write->value, value_is_quotient, NULL);
}

/* Two variables that one open call moves in opposite directions, one at a rate that the other sets,
 * are a pool's reserves. */
static bool are_own_reserves(const struct value *one, const struct value *other)
{
    if (one->kind != VALUE_STATE || other->kind != VALUE_STATE || one->count != other->count ||
        keyed_by(one, FROM_CALLER) || keyed_by(other, FROM_CALLER) || one->slot == other->slot)
        return false;
    FOR_EACH (const struct step, write, one->slot->writes)
        FOR_EACH (const struct step, counter, other->slot->writes)
            if (write->entry == counter->entry && steps_by(write, OP_ADD) &&
                steps_by(counter, OP_SUB) &&
                (is_priced_by(write, other->slot) || is_priced_by(counter, one->slot)))
                return true;
    return false;
}

static bool is_own_reserve(const struct value *value, const void *divisor)
{
    return are_own_reserves(value, divisor) || are_own_reserves(divisor, value);
}

/* The contract values something else by its own pool, such as a loan. */
static void check_own_ratio(struct audit *audit, const struct step *step)
{
    const struct value *divisor = value_plain(step->value->operands[1]);

    if (divisor->kind == VALUE_STATE && !entry_writing(step->entry, divisor->slot) &&
        entry_effect(step->entry) && value_find(step->value->operands[0], is_own_reserve, divisor))
        report(audit, divisor->step, step->value);
}

/* A view that is audited too is reported where it reads the pool. */
static void check_getter(struct audit *audit, const struct step *step)
{
    FOR_EACH (const struct value, reply, step->call->replies) {
        const struct node *view = reply_relays_spot_price(reply);
        if (view && !view->source->audited)
            report(audit, step, reply);
    }
}

void rule_spot_price(struct audit *audit, const struct entry *entry)
{
    if (entry->kind == ENTRY_CONSTRUCTOR || entry_calling(entry, ROLE_CUMULATIVE_PRICE))
        return;

    FOR_EACH (const struct step, step, entry->steps) {
        if (step_computes(step, OP_DIV) && step->value->taint & (FROM_RESERVES | FROM_BALANCE))
            check_ratio(audit, step);
        if (step_computes(step, OP_MUL))
            check_valuation(audit, step);
        if (step_computes(step, OP_DIV))
            check_own_ratio(audit, step);
        if (step->kind == STEP_CALL)
            check_getter(audit, step);
        if (!step_reads_spot_price(step))
            continue;
        /* After the price and its tick, slot0 has only settings. */
        FOR_EACH (const struct value, reply, step->call->replies)
            if (reply->position < 2)
                report(audit, step, reply);
    }
}
