/* What an entry does, together with all that it calls in the project's other contracts.
 *
 * A summary names addresses by party, in the frame of its own entry. Across a call the callee's
 * arguments become what was passed, and its msg.sender becomes `this`. Summaries have a fixed size,
 * so their cost is linear in the calls, cycles included. */
#pragma once

#include "analysis/ir/ir.h"

/* Where an address comes from. The first parties are the entry's arguments, by position. */
enum party {
    PARTY_LAST_ARGUMENT = 11, /* and all after it */
    PARTY_CALLER,
    PARTY_THIS,
    PARTY_OUTSIDER, /* tx.origin, or what an outsider has stored */
    PARTY_TRUSTED,  /* a constant, or what an administrator has stored or listed */
    PARTY_COUNT
};

/* What happens to an address. */
enum flow {
    FLOW_CONTROL, /* its code runs, and is not the project's own */
    FLOW_HANDED,  /* it is an argument to such code, which may call it */
    FLOW_TOKENS,  /* it is paid tokens or an NFT */
    FLOW_ETHER,   /* it is paid ether */
    FLOW_CHARGED, /* tokens are taken from it on an approval */
    FLOW_DEBITED, /* a sum that is stored under it is lowered */
    FLOW_COUNT
};

enum { SUMMARY_SLOTS = 48 };

/* The first SUMMARY_SLOTS slots that are touched, each with a step that does so. */
struct footprint {
    unsigned count;
    const struct step *steps[SUMMARY_SLOTS];
};

struct summary {
    const struct step *flows[FLOW_COUNT][PARTY_COUNT]; /* a step that does it, or NULL */
    struct footprint reads, writes;
    /* A step beyond which anyone's code may run, or NULL: one that was not followed, a
     * delegatecall, or ether for a stored payee, whom another contract may have named for a user.
     */
    const struct step *escape;
};

const struct summary *entry_summary(const struct entry *entry);

/* What a call does within the project, in the frame of the entry that makes it. NULL if it runs no
 * entry of the project. Whom it admits is the access of the ends of call_entries. */
const struct summary *call_summary(const struct step *step);

/* A step, in the callee or beyond, where this happens to an address that an outsider chooses. */
const struct step *call_flows_to_outsider(const struct step *step, enum flow flow);

/* A step of the footprint that touches that slot or a part of it; or NULL. */
const struct step *footprint_touching(const struct footprint *footprint, const struct slot *slot);

/* If the value is the reply of a view that computes it from a pool's present reserves or price, and
 * from no feed, that view. Behind an interface, every contract that implements it must do so. */
const struct node *reply_relays_spot_price(const struct value *reply);
