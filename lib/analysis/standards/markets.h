/* What the replies of pools and price feeds mean. An interface that the table lacks is judged by
 * what it calls its replies. */
#pragma once

#include "analysis/ir/ir.h"

/* Whether the function is declared in an interface, whose names are not the user's to choose. */
bool call_is_to_interface(const struct call *call);

/* Positions among a call's replies. They are equal where both are in one struct. */
struct dated_price {
    unsigned price, time;
    int started; /* when the round began, in a feed that has rounds; else -1 */
};

/* A call for the present price of a feed that leaves it to the caller to check the time. */
bool call_reads_dated_feed(const struct call *call, struct dated_price *reply);

/* A value_test: whether it is what a pool says that it holds of a token. */
bool value_is_reserve(const struct value *value, const void *unused);

/* A call whose reply is a price that a trade in the same transaction can move. */
bool step_reads_spot_price(const struct step *step);

/* If the value is an account's balance of ether or of a token, that account. */
const struct value *balance_holder(const struct value *value);

/* A value_test: whether it is this contract's balance. */
bool value_is_own_balance(const struct value *value, const void *unused);

/* Marks the replies that tell a balance, a pool's reserves or a feed's price as sources of taint.
 */
void taint_replies(const struct entry *entry);

/* Whether the value is this contract's balance, of ether or of a token. */
bool is_own_balance(const struct value *value);
