/* What an entry does to state and funds. */
#pragma once

#include "analysis/calls.h"

/* A write of the form x = x + amount, or x = x - amount. */
struct tally {
    const struct value *before, *amount;
    bool adds;
};

bool write_tallies(const struct step *write, struct tally *tally);

/* A write, a payment, a selfdestruct, or a call that may change state. */
bool step_is_effect(const struct step *step);

/* Whether this contract pays out: ether, tokens or an NFT. */
bool step_pays_out(const struct step *step, struct payment *payment);

/* Whether the step takes tokens from another account. */
bool step_collects(const struct step *step, struct payment *payment);

/* Whether the write takes from what its place holds: it subtracts, or clears what the entry has
 * read. */
bool write_debits(const struct step *write);

/* Whether the call brings ether or tokens with it that the entry takes account of. */
bool entry_is_paid(const struct entry *entry);

/* Whether any key of a place or state has one of these origins. */
bool keyed_by(const struct value *place, unsigned origins);
bool keyed_by_address(const struct value *place);

/* Whether it pays, or makes a call that may change another contract's state. */
bool entry_calls_out(const struct entry *entry);

/* Whether the value is this contract's balance, of ether or of a token. */
bool is_own_balance(const struct value *value);

/* The first of its values that matters and passes the test, or NULL. */
const struct value *entry_relies_on(const struct entry *entry,
                                    bool (*test)(const struct value *, const void *),
                                    const void *context);

/* The first read of the slot that matters, or NULL. */
const struct value *entry_relies_on_slot(const struct entry *entry, const struct slot *slot);

/* Whether the entry can be called from outside, and can succeed. */
static inline bool entry_is_callable(const struct entry *entry)
{
    return entry->kind == ENTRY_EXTERNAL && entry->end;
}

/* Sets `matters` of an entry's values. */
void settle_uses(const struct entry *entry);
