/* The standard interfaces of exchanges. */
#include "analysis/trades.h"

#include "analysis/effects.h"
#include "analysis/value.h"
#include "analysis/words.h"

/* Each letter stands for a parameter, or for a field if the only parameter is a struct: A is an
 * amount, L the least to receive, M the most to spend, D the deadline, and a dot is anything else.
 * Forks add suffixes to the names, so these are prefixes. The first row that fits counts. */
static const struct {
    const char *name, *parameters;
} TRADES[] = {
    /* Uniswap 1 and 2 */
    {"ethToTokenSwapInput", "LD"},
    {"tokenToEthSwapInput", "ALD"},
    {"swapExactTokensFor", "AL..D"},
    {"swapExactTokensFor", "AL...D"},
    {"swapExactTokensFor", "AL....D"},
    {"swapExactTokensFor", "AL.."},
    {"swapExact", "L..D"},
    {"swapExact", "L...D"},
    {"swapTokensForExact", "AM..D"},
    {"addLiquidity", ".ALL.D"},
    {"addLiquidity", "..AALL.D"},
    {"addLiquidity", "...AALL.D"},
    {"addLiquidity", "..ALL.D"},
    {"removeLiquidity", ".ALL.D"},
    {"removeLiquidity", "..ALL.D"},
    {"removeLiquidity", "...ALL.D"},
    /* Uniswap 3, and Algebra, which has no fee among its fields */
    {"exactInputSingle", "....DAL."},
    {"exactInputSingle", "...DAL."},
    {"exactInputSingle", "....AL."},
    {"exactInput", "..DAL"},
    {"exactInput", "..AL"},
    {"exactOutputSingle", "....DAM."},
    {"exactOutputSingle", "....AM."},
    {"exactOutput", "..DAM"},
    {"exactOutput", "..AM"},
    {"mint", ".....AALL.D"},
    {"mint", "....AALL.D"},
    {"increaseLiquidity", ".AALLD"},
    {"decreaseLiquidity", ".ALLD"},
    /* Curve and Saddle */
    {"exchange", "..AL"},
    {"exchange", "..AL."},
    {"exchange", "..AL.."},
    {"exchange", "...AL"},
    {"exchange", "...AL."},
    {"add_liquidity", ".L"},
    {"add_liquidity", ".L."},
    {"add_liquidity", "..L"},
    {"remove_liquidity_one_coin", "A.L"},
    {"remove_liquidity_one_coin", ".A.L"},
    {"remove_liquidity_one_coin", "A.L."},
    {"remove_liquidity_imbalance", ".M"},
    {"remove_liquidity", "AL"},
    {"remove_liquidity", "AL."},
    {"addLiquidity", ".LD"},
    {"removeLiquidityOneToken", "A.LD"},
    {"swap", "..ALD"},
    /* Balancer */
    {"swapExactAmountIn", ".A.L."},
    {"joinswapExternAmountIn", ".AL"},
    {"exitswapPoolAmountIn", ".AL"},
    {"swap", "..LD"},
    /* GMX and Pendle */
    {"mintAndStakeGlp", ".ALL"},
    {"unstakeAndRedeemGlp", ".AL."},
    {"swapExactTokenFor", "..L..."},
    {"redeem", ".A.L."},
    /* The convention of the rest: the least to receive follows the amount. */
    {"swap", "AL"},
    {"swap", "AL.D"},
    {"swap", ".AL"},
    {"swap", ".AL."},
    {"swap", "..AL"},
    {"swap", "..AL."},
    {"swap", "...AL"},
};

/* A number, or a list of them. The constants `false` and `address(0)` are none. */
static bool is_quantity(const struct value *value)
{
    return g_str_has_prefix(value->type, "uint") ||
           (value->kind == VALUE_CONSTANT && !type_is_address(value->type) &&
            !g_str_equal(value->type, "bool"));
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
        if (parameters[i] == 'D' && value_is_number(given[i], 0))
            return false;
        if (parameters[i] == 'L')
            trade->least[trade->least[0] != NULL] = given[i];
        if (parameters[i] == 'M')
            trade->most = given[i];
        if (parameters[i] == 'D')
            trade->deadline = given[i];
    }
    return true;
}

/* A field of a struct that is written out, or filled in by name; NULL if it is out of sight. */
static const struct value *field(const struct value *value, unsigned position, const char *names)
{
    for (; value_is(value, "with"); value = value->operands[0])
        if (word_among(value->operands[1]->name, names))
            return value->operands[2];
    if (value_is(value, "tuple"))
        return position < value->count ? value->operands[position] : NULL;
    return value_is_number(value, 0) ? value : NULL;
}

static bool has_signature(const struct call *call, const char *signatures)
{
    return call->function && word_among(call->function->signature, signatures);
}

static bool deals_with_pool(const struct call *call, struct trade *trade)
{
    *trade = (struct trade){.is_raw = true};
    if (has_signature(call, "swap(uint256,uint256,address,bytes)")) {
        trade->least[0] = call_argument(call, 0);
        trade->least[1] = call_argument(call, 1);
        return true;
    }
    if (has_signature(call, "swap(address,bool,int256,uint160,bytes)")) {
        trade->price = call_argument(call, 3);
        return true;
    }
    if (call_is(call, "swap") && call->arguments->len == 3 &&
        g_str_has_prefix(call_argument(call, 1)->type, "struct")) {
        trade->price = field(call_argument(call, 1), 2, "sqrtPriceLimitX96");
        return trade->price != NULL;
    }
    if (has_signature(call, "burn(int24,int24,uint128)"))
        return !value_is_number(call_argument(call, 2), 0); /* which only updates the fees */
    return has_signature(call, "mint(address,int24,int24,uint128,bytes)") ||
           (has_signature(call, "burn(address)") && call->replies->len == 2);
}

/* A request is (assets, limits, data, flag). A join of exact tokens has its limit in the data. */
static bool deals_with_balancer(const struct call *call, struct trade *trade)
{
    enum { EXACT_TOKENS_IN = 1 };
    const struct value *request = call_argument(call, 3);
    const struct value *data = field(request, 2, "userData");

    *trade = (struct trade){0};
    if (call_is(call, "exitPool"))
        trade->least[0] = field(request, 1, "minAmountsOut");
    else if (call_is(call, "joinPool") && value_is(data, "abi.encode") && data->count == 3 &&
             value_is_number(value_plain(data->operands[0]), EXACT_TOKENS_IN))
        trade->least[0] = data->operands[2];
    return trade->least[0] != NULL;
}

static bool fills_in_order(const struct call *call, struct trade *trade)
{
    const struct value *order = call_argument(call, 0);
    unsigned least = call_is(call, "exactInputSingle") ? 2 : 1; /* counted from the end */
    const struct value *start = order;

    if (call->arguments->len != 1 || !value_is(order, "with"))
        return false;
    while (value_is(start, "with"))
        start = start->operands[0];

    *trade = (struct trade){0};
    if (call_is(call, "exactInput exactInputSingle"))
        trade->least[0] = field(order, start->count - least, "amountOutMinimum");
    else if (call_is(call, "decreaseLiquidity increaseLiquidity"))
        trade->least[0] = field(order, G_MAXUINT, "amount0Min amount1Min");
    return trade->least[0] != NULL;
}

bool step_trades(const struct step *step, struct trade *trade)
{
    if (step->kind != STEP_CALL || step->call->is_view)
        return false;

    const struct call *call = step->call;
    const struct value *const *given = (const struct value *const *)call->arguments->pdata;
    unsigned count = call->arguments->len;

    if (deals_with_pool(call, trade) || deals_with_balancer(call, trade) ||
        fills_in_order(call, trade))
        return true;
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

bool step_settles(const struct step *step, struct payment *payment)
{
    struct tally tally;

    *payment = (struct payment){ASSET_TOKEN};
    if (call_is(step->call, "mint") && step->call->arguments->len == 2) {
        payment->to = call_argument(step->call, 0);
        payment->amount = call_argument(step->call, 1);
    } else if (step->kind == STEP_WRITE && step->place->count == 1 &&
               type_is_address(step->place->operands[0]->type) && write_tallies(step, &tally) &&
               tally.adds) {
        payment->to = step->place->operands[0];
        payment->amount = tally.amount;
    }
    return payment->amount || step_pays(step, payment);
}
