/* The standard interfaces of exchanges. */
#include "analysis/standards/trades.h"

#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/call.h"
#include "analysis/ir/value.h"
#include "analysis/standards/limits.h"

#include <string.h>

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
    if (call_is(call, "swap") && call->arguments->len == 3 && call->function &&
        !g_str_has_prefix(call->function->signature, "swap(address") &&
        g_str_has_prefix(call_argument(call, 1)->type, "struct")) {
        trade->price = struct_field(call_argument(call, 1), 2, "sqrtPriceLimitX96");
        return trade->price != NULL;
    }
    if (has_signature(call, "burn(int24,int24,uint128)"))
        return !value_is_number(call_argument(call, 2), 0); /* which only updates the fees */
    return has_signature(call, "mint(address,int24,int24,uint128,bytes)") ||
           (has_signature(call, "burn(address)") && call->replies->len == 2);
}

static bool may_be_negative(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    if (value->kind == VALUE_CONSTANT)
        return value_is_at_most(value, -1);
    if (value->kind == VALUE_OPERATION || value->kind == VALUE_PHI)
        return value_is(value, OP_SUB) && type_is_signed(value->type);
    return value->kind == VALUE_UNKNOWN || g_str_has_prefix(value->type, "int") ||
           g_str_has_prefix(value->type, "struct");
}

/* A batch has a limit for each asset, and only a negative one demands anything in return. */
static bool swaps_in_batch(const struct call *call, struct trade *trade)
{
    if (!call_is(call, "batchSwap") || call->arguments->len != 6)
        return false;

    const struct value *limits = call_argument(call, 4);
    *trade = (struct trade){.deadline = call_argument(call, 5)};
    trade->least[0] = value_find(limits, may_be_negative, NULL);
    return true;
}

/* A request is (assets, limits, data, flag). Where the tokens are exact, the limit is on the pool's
 * shares, and is last in the data. */
static bool deals_with_balancer(const struct call *call, struct trade *trade)
{
    enum { EXACT_TOKENS_IN = 1 };
    const struct value *request = call_argument(call, 3);
    const struct value *data = struct_field(request, 2, "userData");
    bool has_exact_tokens =
        value_is(data, OP_ENCODE) && data->count == 3 && strchr(data->operands[1]->type, '[');

    *trade = (struct trade){0};
    if (call_is(call, "exitPool") && has_exact_tokens)
        trade->most = data->operands[2];
    else if (call_is(call, "exitPool"))
        trade->least[0] = struct_field(request, 1, "minAmountsOut");
    else if (call_is(call, "joinPool") && value_is(data, OP_ENCODE) && data->count == 3 &&
             value_is_number(value_plain(data->operands[0]), EXACT_TOKENS_IN))
        trade->least[0] = data->operands[2];
    return trade->least[0] || trade->most;
}

/* Uniswap's universal router takes a swap as (recipient, amount, limit, path, payer). */
static bool is_swap_command(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value_is(value, OP_ENCODE) && value->count == 5 && is_quantity(value->operands[1]) &&
           is_quantity(value->operands[2]) && g_str_equal(value->operands[4]->type, "bool");
}

static bool commands_swap(const struct call *call, struct trade *trade)
{
    const struct value *swap =
        has_signature(call, "execute(bytes,bytes[],uint256) execute(bytes,bytes[])")
            ? value_find(call_argument(call, 1), is_swap_command, NULL)
            : NULL;

    if (swap)
        *trade = (struct trade){.least = {swap->operands[2]}, .deadline = call_argument(call, 2)};
    return swap != NULL;
}

/* A pair mints for the two tokens that it has been sent, at whatever its ratio is. */
static bool mints_at_pair(const struct step *step, struct trade *trade)
{
    struct payment payment;
    unsigned sent = 0;

    if (!has_signature(step->call, "mint(address)") || step->call->replies->len != 1)
        return false;
    FOR_EACH_STEP (other, STEP_CALL, step->entry)
        sent += other->index < step->index && step_pays(other, &payment) &&
                value_alike(payment.to, step->call->receiver);
    *trade = (struct trade){.is_raw = true};
    return sent >= 2;
}

bool step_trades(const struct step *step, struct trade *trade)
{
    if (step->kind != STEP_CALL || step->call->is_view)
        return false;

    const struct call *call = step->call;
    const struct value *const *given = (const struct value *const *)call->arguments->pdata;
    unsigned count = call->arguments->len;

    if (deals_with_pool(call, trade) || deals_with_balancer(call, trade) ||
        swaps_in_batch(call, trade) || commands_swap(call, trade) || mints_at_pair(step, trade))
        return true;
    if (count == 1 && value_is(given[0], OP_TUPLE)) {
        count = given[0]->count;
        given = given[0]->operands;
    }
    struct trade declared;
    bool is_standard = false;
    for (size_t i = 0; !is_standard && i < G_N_ELEMENTS(TRADES); i++)
        is_standard = g_str_has_prefix(call->name, TRADES[i].name) &&
                      fits(TRADES[i].parameters, given, count, trade);
    if (!step_declares_limits(step, &declared) || (is_standard && !declared.least[0]))
        return is_standard;

    /* A fork may keep a standard's name and reorder its parameters, so their names count for more.
     */
    if (is_standard && !declared.deadline)
        declared.deadline = trade->deadline;
    *trade = declared;
    return true;
}

/* Its one address among the keys. With two, the place is an allowance or the like. */
static const struct value *account_of(const struct value *place)
{
    const struct value *account = NULL;

    for (unsigned i = 0; i < place->count; i++) {
        if (!type_is_address(place->operands[i]->type))
            continue;
        if (account)
            return NULL;
        account = place->operands[i];
    }
    return account;
}

bool step_settles(const struct step *step, struct payment *payment)
{
    struct tally tally;

    *payment = (struct payment){ASSET_TOKEN};
    if (call_is(step->call, "mint") && step->call->arguments->len == 2) {
        payment->to = call_argument(step->call, 0);
        payment->amount = call_argument(step->call, 1);
    } else if (step->kind == STEP_WRITE && account_of(step->place) && write_tallies(step, &tally) &&
               tally.adds) {
        payment->to = account_of(step->place);
        payment->amount = tally.amount;
    }
    return payment->amount || step_pays(step, payment);
}
