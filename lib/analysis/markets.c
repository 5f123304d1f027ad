/* The standard interfaces of exchanges and price feeds. */
#include "analysis/markets.h"

#include "analysis/calls.h"
#include "analysis/value.h"
#include "analysis/words.h"

/* Each letter stands for a parameter, or for a field if the only parameter is a struct: L is the
 * least to receive, M the most to spend, D the deadline, and a dot is anything else. Forks add
 * suffixes to the names, so these are prefixes. The first row that fits counts. */
static const struct {
    const char *name, *parameters;
} TRADES[] = {
    {"swapExactTokensFor", ".L..D"},
    {"swapExactTokensFor", ".L...D"},
    {"swapExactTokensFor", ".L.."},
    {"swapExact", "L..D"},
    {"swapExact", "L...D"},
    {"swapTokensForExact", ".M..D"},
    {"addLiquidity", "..L..D"},
    {"addLiquidity", "....L..D"},
    {"addLiquidity", ".....L..D"},
    {"addLiquidity", ".LD"},
    {"removeLiquidityOneToken", "..LD"},
    {"removeLiquidity", "..L..D"},
    {"removeLiquidity", "...L..D"},
    {"removeLiquidity", "....L..D"},
    {"exactInputSingle", "....D.L."},
    {"exactInputSingle", ".....L."},
    {"exactInput", "..D.L"},
    {"exactInput", "...L"},
    {"exactOutputSingle", "....D.M."},
    {"exactOutputSingle", ".....M."},
    {"exactOutput", "..D.M"},
    {"exactOutput", "...M"},
    {"mint", ".......L..D"},
    {"increaseLiquidity", "...L.D"},
    {"decreaseLiquidity", "..L.D"},
    {"exchange", "...L"},
    {"exchange", "...L."},
    {"add_liquidity", ".L"},
    {"add_liquidity", ".L."},
    {"add_liquidity", "..L"},
    {"remove_liquidity_one_coin", "..L"},
    {"remove_liquidity_one_coin", "...L"},
    {"remove_liquidity_one_coin", "..L."},
    {"remove_liquidity_imbalance", ".M"},
    {"remove_liquidity", ".L"},
    {"remove_liquidity", ".L."},
    {"swap", "..LD"},
    {"mintAndStakeGlp", "...L"},
    {"unstakeAndRedeemGlp", "..L."},
};

static bool is_quantity(const struct value *value)
{
    return g_str_has_prefix(value->type, "uint") || value->kind == VALUE_CONSTANT;
}

/* swap(amount0Out, amount1Out, to, data) of Uniswap 2, and the swap of Uniswap 3 that replies with
 * both amounts. */
static bool is_raw_swap(const struct call *call)
{
    const GPtrArray *parameters = call->function ? call->function->parameters : NULL;

    if (!call_is(call, "swap") || !parameters || call->arguments->len < 4 ||
        !word_among("bytes", ((struct node *)parameters->pdata[parameters->len - 1])->type))
        return false;
    if (parameters->len == 4)
        return is_quantity(call_argument(call, 0)) && is_quantity(call_argument(call, 1));
    return parameters->len == 5 && call->replies->len == 2;
}

/* In a struct that is filled in field by field, the last value of one of these, or else zero. */
static const struct value *field_set(const struct value *value, const char *names)
{
    for (; value_is(value, "with"); value = value->operands[0])
        if (word_among(value->operands[1]->name, names))
            return value->operands[2];
    return value_is_number(value, 0) ? value : NULL;
}

/* Balancer's request is (assets, limits, data, flag). Only an exit's limits guard its price. */
static bool exits_balancer(const struct call *call, struct trade *trade)
{
    const struct value *request = call_argument(call, 3);

    if (!call_is(call, "exitPool") || !request)
        return false;
    trade->least = value_is(request, "tuple") && request->count == 4
                       ? request->operands[1]
                       : field_set(request, "minAmountsOut");
    return true;
}

static bool fits(const char *parameters, const struct value *const *given, unsigned count,
                 struct trade *trade)
{
    if (strlen(parameters) != count)
        return false;

    *trade = (struct trade){0};
    for (unsigned i = 0; i < count; i++) {
        if (parameters[i] != '.' && !is_quantity(given[i]))
            return false;
        if (parameters[i] == 'L')
            trade->least = given[i];
        if (parameters[i] == 'M')
            trade->most = given[i];
        if (parameters[i] == 'D')
            trade->deadline = given[i];
    }
    return true;
}

bool step_trades(const struct step *step, struct trade *trade)
{
    if (step->kind != STEP_CALL || step->call->is_view)
        return false;

    const struct call *call = step->call;
    const struct value *const *given = (const struct value *const *)call->arguments->pdata;
    unsigned count = call->arguments->len;

    *trade = (struct trade){.is_raw = is_raw_swap(call)};
    if (trade->is_raw || exits_balancer(call, trade))
        return true;
    if (count == 1 && value_is(given[0], "with") &&
        call_is(call, "exactInput exactInputSingle decreaseLiquidity increaseLiquidity")) {
        trade->least = field_set(given[0], "amountOutMinimum amount0Min amount1Min");
        return true;
    }
    if (count == 1 && value_is(given[0], "tuple")) {
        count = given[0]->count;
        given = given[0]->operands;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(TRADES); i++)
        if (g_str_has_prefix(call->name, TRADES[i].name) &&
            fits(TRADES[i].parameters, given, count, trade))
            return true;
    return false;
}

bool value_replies_to(const struct value *value, const char *names)
{
    return value && value->kind == VALUE_REPLY && call_is(value->step->call, names);
}

const struct value *balance_holder(const struct value *value)
{
    if (value_is(value, "balance") && value->count > 0)
        return value_plain(value->operands[0]);
    if (value_replies_to(value, "balanceOf"))
        return value_plain(call_argument(value->step->call, 0));
    return NULL;
}

bool value_is_own_balance(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is(balance_holder(value), "this");
}

unsigned reply_origins(const struct call *call)
{
    if (call_is(call, "balanceOf"))
        return FROM_BALANCE;
    bool is_curve_balance = call_is(call, "balances") && call->arguments->len == 1 &&
                            !type_is_address(call_argument(call, 0)->type);
    if (is_curve_balance || call_is(call, SPOT_QUOTES " " POOL_HOLDINGS))
        return FROM_RESERVES;
    if (call_is(call,
                UNDATED_FEEDS " " DATED_FEEDS " " AVERAGES " getRoundData getPriceNoOlderThan"))
        return FROM_ORACLE;
    return 0;
}
