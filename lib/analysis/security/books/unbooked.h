/* Amounts that an entry handles, and that go into no books. A missing update leaves one behind. */
#pragma once

#include "analysis/security/books/books.h"

/* Whether nothing in storage, and no other payment, moves by an amount that is related to this. */
bool movement_is_alone(const struct books *books, const struct movement *own);

/* Of struct step: the events and the calculations with an amount that is neither stored, nor
 * passed to another contract, nor returned, nor needed for any that is. */
GPtrArray *steps_with_idle_amount(const struct entry *entry);
