/* What an external call means, by the standard interfaces of exchanges and price feeds: Uniswap
 * and its forks, Curve, Balancer, Chainlink and Pyth. */
#pragma once

#include "analysis/model.h"

/* Calls whose reply is a price that a trade in the same transaction can move. */
#define SPOT_QUOTES                                                                                \
    "slot0 getSlot0 globalState getAmountsOut getAmountsIn getAmountOut getAmountIn "              \
    "quoteExactInput quoteExactInputSingle quoteExactOutput quoteExactOutputSingle get_dy get_dx " \
    "get_dy_underlying calc_withdraw_one_coin calc_token_amount last_prices getSpotPrice"

/* Calls whose reply is what a pool holds now. Curve's balances(i) is one too. */
#define POOL_HOLDINGS "getReserves getPoolTokens get_balances"

/* Calls to a feed that give no time with the price. */
#define UNDATED_FEEDS "latestAnswer"

/* Calls to a feed that leave it to the caller to check the time. */
#define DATED_FEEDS "latestRoundData getPriceUnsafe getEmaPriceUnsafe"

/* Calls that give an average over time, or the means to take one. */
#define AVERAGES                                                                                   \
    "observe consult getTimepoints price0CumulativeLast price1CumulativeLast price_oracle"

/* Calls whose reply is a running total that is meant to wrap. */
#define WRAPPING_COUNTERS                                                                          \
    "feeGrowthGlobal0X128 feeGrowthGlobal1X128 price0CumulativeLast price1CumulativeLast"

/* A swap, or a change of liquidity, and the limits that its maker sets. Each may be NULL. */
struct trade {
    const struct value *least; /* to receive */
    const struct value *most;  /* to spend */
    const struct value *deadline;
    bool is_raw; /* made with a pool itself, which takes no limit on the amounts */
};

bool step_trades(const struct step *step, struct trade *trade);

/* If the value is an account's balance of ether or of a token, that account. */
const struct value *balance_holder(const struct value *value);

/* A value_test: whether it is this contract's balance. */
bool value_is_own_balance(const struct value *value, const void *unused);

/* Whether the value is the reply to a call of one of these names. */
bool value_replies_to(const struct value *value, const char *names);
