/* What a getter of another contract returns, where that contract's source is in sight. */
#pragma once

#include "analysis/ir/ir.h"

/* If the value is the reply of a view that computes it from a pool's present reserves or price, and
 * from no feed, that view. Behind an interface, every contract that implements it must do so. */
const struct node *reply_relays_spot_price(const struct value *reply);
