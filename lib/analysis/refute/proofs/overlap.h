/* Whether a call that comes back in, by some door, can interfere with the entry that it interrupts.
 * It cannot if it might as well have come after the entry had ended, or before it began: that is,
 * if it touches nothing that the entry touches on one side of the interruption. */
#pragma once

#include "analysis/ir/ir.h"

/* What an entry does on one side of a call. */
struct part {
    GPtrArray *writes; /* of struct step */
    GPtrArray *reads;  /* of struct value: the state that matters */
    bool moves_funds, reads_balance;
    bool asks_others, changes_others; /* contracts, by more than payments and their own callers */
    bool changes_audited;             /* one of those others is part of the audit */
    bool writes_anywhere;
};

typedef struct interruption {
    const struct step *call;
    struct window *window;
    struct part done, rest;
    const struct step *shut; /* a check that has kept a conflicting step out */
} Interruption;

struct interruption interruption_at(const struct step *call);
void interruption_clear(struct interruption *interruption);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Interruption, interruption_clear)

/* Whether neither a lock nor a check of the caller keeps the callee from a step. */
bool step_is_open(struct interruption *interruption, const struct step *step);

/* Whether the part writes the slot, or relies on it. */
bool part_touches(const struct part *part, const struct slot *slot);

/* Whether the write credits what its entry is paid, for nothing else in return. */
bool write_deposits(const struct step *write);

/* Whether a door does something that is open to the callee, and does not commute with the part. */
bool door_conflicts(struct interruption *interruption, const struct entry *door,
                    const struct part *part);

/* Whether the getter or function of that name tells state that the entry has yet to write. */
bool shows_stale_state(struct interruption *interruption, const char *name);
