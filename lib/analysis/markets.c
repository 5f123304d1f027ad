/* The standard interfaces of exchanges and price feeds. */
#include "analysis/markets.h"

#include "analysis/calls.h"
#include "analysis/value.h"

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
    return g_str_has_prefix(value->type, "uint") || g_str_has_prefix(value->type, "int_const");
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

unsigned reply_origins(const struct call *call)
{
    if (call_is(call, "balanceOf"))
        return FROM_BALANCE;
    if (call_is(call, SPOT_QUOTES " " POOL_HOLDINGS))
        return FROM_RESERVES;
    if (call_is(call,
                UNDATED_FEEDS " " DATED_FEEDS " " AVERAGES " getRoundData getPriceNoOlderThan"))
        return FROM_ORACLE;
    return 0;
}
