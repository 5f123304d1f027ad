/* Each change of a number in storage, and each payment, as a movement of so much in one direction.
 * The rules of accounting compare movements with each other. */
#pragma once

#include "analysis/ir/ir.h"

enum direction { FALLS = -1, RISES = 1 };

struct movement {
    const struct step *step;
    const struct slot *slot;    /* NULL for the funds that the contract holds */
    const struct value *place;  /* for funds, the token: NULL for ether */
    const struct value *amount; /* NULL where a number is cleared unread */
    enum direction direction;
    bool replaces; /* the amount takes the place of what was there; it counts as a rise from zero */
    bool settles;  /* the stored amount of an order or a request is paid, and left standing */
};

/* The movements of one entry, in a list that owns them. */
GPtrArray *entry_movements(const struct entry *entry);

/* Each function of a library has its own pointer to the struct that they all work on. This gives
 * one slot for the same part of it in all of them, and any other slot as it is. */
const struct slot *slot_as_account(const struct contract *contract, const struct slot *slot);

/* Whether the slot is the length of an array. */
bool slot_is_length(const struct slot *slot);

/* The declaration of the variable that holds the slot, if that is audited; else NULL. */
const struct node *slot_declaration(const struct slot *slot);

/* Whether it is one of many tokens, by an argument or a lookup. It is NULL for ether. */
bool token_is_chosen(const struct value *token);

/* Whether two movements of funds may be of one asset. */
bool funds_are_alike(const struct movement *one, const struct movement *other);

/* Whether two amounts are one, or one is a term of the other, as a net amount is of the gross. */
bool amounts_agree(const struct value *one, const struct value *other);

/* Whether they agree, or one is computed from the other, as shares are from assets. */
bool amounts_are_related(const struct value *one, const struct value *other);

/* Whether one call can make both, and if they lie in one loop, in the same round. */
bool movements_meet(const struct movement *one, const struct movement *other);

/* Whether they meet, and their amounts agree. */
bool movements_match(const struct movement *one, const struct movement *other);

/* 1 if they go the same way, else -1. */
static inline int movements_sign(const struct movement *one, const struct movement *other)
{
    return one->direction == other->direction ? 1 : -1;
}
