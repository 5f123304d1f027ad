/* Anonymous steps: those that anyone can take, in a call that has nothing to do with who makes it.
 *
 * A function that is open on purpose serves its caller, is paid, asks for a proof, or only brings
 * the state up to date. One that does none of these, and does as its caller says, lacks a check. */
#pragma once

#include "analysis/ir/ir.h"

/* Whether the step is free, and no path through it keeps a record of the caller or deals with
 * another contract in their name. */
bool step_is_anonymous(const struct step *step);

/* Whether the step hangs on nothing but flags and the caller's own input. Anyone may be meant to
 * move a process on, once the clock or what users have done allows. */
bool step_is_unconditional(const struct step *step);

/* Whether the entry learns from its own balance what it has been paid, as a pool does. */
bool entry_measures_payment(const struct entry *entry);
