/* What an entry does to state and funds. */
#pragma once

#include "analysis/ir/ir.h"

/* A write, a payment, a selfdestruct, or a call that may change state. */
bool step_is_effect(const struct step *step);

/* Whether the write takes from what its place holds: it subtracts, or clears what the entry has
 * read. */
bool write_debits(const struct step *write);

/* Whether it forgets what it holds when the transaction ends. */
bool slot_is_transient(const struct slot *slot);

/* Whether it may look at who calls it. If not, no storage that it touches is the caller's own. */
bool entry_names_caller(const struct entry *entry);

/* Whether it pays, or makes a call that may change another contract's state. */
bool entry_calls_out(const struct entry *entry);

/* Whether the entry can be called from outside, and can succeed. */
static inline bool entry_is_callable(const struct entry *entry)
{
    return entry->kind == ENTRY_EXTERNAL && entry->end;
}
