/* What an external call means, by the standard interfaces: ether, ERC-20, ERC-721, ERC-1155. */
#pragma once

#include "analysis/model.h"

/* NULL when there are fewer. */
const struct value *call_argument(const struct call *call, unsigned position);

/* Whether the called function has one of these names, given as "transfer transferFrom". */
bool call_is(const struct call *call, const char *names);

/* Whether it tells a recipient of the tokens that they have been sent. */
bool call_is_receiver_hook(const struct call *call);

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

/* Whether the step runs other code that has the gas and the right to change state. */
bool step_yields_control(const struct step *step);

/* Whether the entry reverts if the call fails. */
bool call_must_succeed(const struct step *step);

/* Whether it may change any part of storage: a delegatecall, or what we cannot read. */
bool step_writes_anywhere(const struct step *step);

/* Whether an outsider can decide this address: it is the caller, an argument, or stored from one.
 */
bool outsider_chooses(const struct value *address);

/* The origins of a reply, by the name of the function: FROM_BALANCE, FROM_RESERVES, FROM_ORACLE. */
unsigned reply_origins(const struct call *call);
