/* Which calls swap or move liquidity, by the standard interfaces of exchanges, and the limits that
 * their maker sets. */
#pragma once

#include "analysis/standards/payments.h"

/* More than there is of any token. */
#define BOUNDLESS 0x1p120

/* Each value may be NULL. */
struct trade {
    const struct value *least[2];  /* to receive, of one token or of two */
    const struct value *most;      /* to spend */
    const struct value *price;     /* at which a pool of concentrated liquidity stops */
    const struct value *tolerance; /* the loss that is accepted, as a part of the whole */
    const struct value *deadline;
    bool is_raw;      /* made with a pool itself, which leaves the limits to a router */
    bool is_inferred; /* from its declaration alone, as it follows no known interface */
};

bool step_trades(const struct step *step, struct trade *trade);

/* As step_pays, but also where tokens are minted, or credited to an account of this contract's. */
bool step_settles(const struct step *step, struct payment *payment);
