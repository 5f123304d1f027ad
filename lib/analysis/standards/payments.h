/* What an external call means, by the standard interfaces: ether, tokens and the shares of vaults.
 */
#pragma once

#include "analysis/ir/ir.h"

enum asset { ASSET_ETHER, ASSET_TOKEN, ASSET_NFT };

struct payment {
    enum asset asset;
    const struct value *token; /* NULL for ether */
    const struct value *from;  /* NULL when this contract pays */
    const struct value *to;
    const struct value *amount; /* or the id of an NFT */
};

/* Whether the step moves ether or tokens. */
bool step_pays(const struct step *step, struct payment *payment);

/* A payment by this contract that control can reach from the step. */
const struct step *payout_after(const struct step *step);

/* Whether this contract pays out: ether, tokens or an NFT. */
bool step_pays_out(const struct step *step, struct payment *payment);

/* Whether the step takes tokens from another account. */
bool step_collects(const struct step *step, struct payment *payment);

/* Whether the call brings ether or tokens with it that the entry takes account of. */
bool entry_is_paid(const struct entry *entry);

/* Whether the step lies in a library or an abstract base, on the branch where a constant in place
 * of a token's address stands for ether. Those that share such a helper need not use that branch.
 */
bool step_is_ether_option(const struct step *step);
