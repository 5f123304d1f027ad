/* What a reply means, by the standard interfaces of pools and price feeds: Uniswap and its
 * forks, Curve, Balancer, Chainlink, Pyth and other feeds. Any other interface is judged by what it
 * calls its replies. */
#pragma once

#include "analysis/ir/ir.h"

/* Calls whose reply is a price that a trade in the same transaction can move. */
#define SPOT_QUOTES                                                                                \
    "slot0 getSlot0 globalState getAmountsOut getAmountsIn getAmountOut getAmountIn "              \
    "quoteExactInput quoteExactInputSingle quoteExactOutput quoteExactOutputSingle get_dy get_dx " \
    "get_dy_underlying calc_withdraw_one_coin calc_token_amount last_prices last_price get_p "     \
    "getSpotPrice getSpotPriceSansFee calcOutGivenIn querySwap queryBatchSwap calculateSwap "      \
    "getEthToTokenInputPrice getTokenToEthInputPrice getExpectedRate getActiveId "                 \
    "quoteAddLiquidity quoteRemoveLiquidity getMidPrice querySellBase querySellQuote getSwapOut "  \
    "getSwapIn"

/* Calls whose reply is what a pool holds now. Curve's balances(i) is one too. */
#define POOL_HOLDINGS                                                                              \
    "getReserves reserve0 reserve1 getPoolTokens getPoolTokenInfo get_balances "                   \
    "getUnderlyingBalances getTotalAmounts"

/* Calls to a feed that give no time with the price. */
#define UNDATED_FEEDS "latestAnswer"

/* Calls to a feed that answers for the age of its price. */
#define KEPT_FEEDS "getRoundData getPriceNoOlderThan getAssetPrice getUnderlyingPrice"

/* Calls that give an average over time, or the means to take one. */
#define CUMULATIVE_PRICES "price0CumulativeLast price1CumulativeLast"
#define AVERAGES "observe consult getTimepoints price_oracle " CUMULATIVE_PRICES

/* Calls whose reply is a running total that is meant to wrap. */
#define WRAPPING_COUNTERS "feeGrowthGlobal0X128 feeGrowthGlobal1X128 " CUMULATIVE_PRICES

/* Whether the function is declared in an interface, whose names are not the user's to choose. */
bool call_is_to_interface(const struct call *call);

/* Positions among a call's replies. They are equal where both are in one struct. */
struct dated_price {
    unsigned price, time;
};

/* A call to a feed that leaves it to the caller to check the time. */
bool call_reads_dated_feed(const struct call *call, struct dated_price *reply);

/* A value_test: whether it is what a pool says that it holds of a token. */
bool value_is_reserve(const struct value *value, const void *unused);

/* A call of one of SPOT_QUOTES, or what stands for it. */
bool step_reads_spot_price(const struct step *step);

/* If the value is an account's balance of ether or of a token, that account. */
const struct value *balance_holder(const struct value *value);

/* A value_test: whether it is this contract's balance. */
bool value_is_own_balance(const struct value *value, const void *unused);

/* Whether the value is the reply to a call of one of these names. */
bool value_replies_to(const struct value *value, const char *names);

/* Marks the replies that tell a balance, a pool's reserves or a feed's price as sources of taint.
 */
void taint_replies(const struct entry *entry);

/* Whether the value is this contract's balance, of ether or of a token. */
bool is_own_balance(const struct value *value);
