/* A contract's books: the movements of all its entries. */
#pragma once

#include "analysis/security/books/movement.h"

typedef struct books Books;

/* A rule that compares entries does so when it is shown the first of them. */
static inline bool entry_is_first(const struct entry *entry)
{
    return entry == entry->contract->entries->pdata[0];
}

/* NULL unless the entry is its contract's first. */
struct books *books_open_at(const struct entry *entry);
void books_close(struct books *books);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Books, books_close)

/* Lists of struct movement. The slot is NULL for funds. */
const GPtrArray *books_of_entry(const struct books *books, const struct entry *entry);
const GPtrArray *books_of_slot(const struct books *books, const struct slot *slot);

/* The first movement that adds to the slot or takes from it, as opposed to replacing it. */
const struct movement *books_moving(const struct books *books, const struct slot *slot,
                                    enum direction direction);

/* Another movement, of that slot, that matches this one. */
const struct movement *books_match(const struct books *books, const struct movement *own,
                                   const struct slot *slot);

/* An allowance or a quota is spent like a balance, but whoever grants it sets it at will. */
bool books_hold_limit(const struct books *books, const struct slot *slot);

/* A write that may change the slot, on some path through the step. */
const struct step *write_beside(const struct step *step, const struct slot *slot);

/* Whether the step can run, and all the writes that go with it are known. */
bool step_is_in_sight(const struct step *step);

/* The same, and it belongs to the contract's everyday work. Setting a contract up keeps few of the
 * rules that hold later. */
bool step_is_routine(const struct step *step);
