/* Addresses that a caller names, but only from among those that administrators have listed. */
#pragma once

#include "analysis/ir/ir.h"

/* Whether the receiver is looked up in such a list on the way to the call, or was when it was
 * stored. A record that must exist, and has the address in its key, stands for the look-up that was
 * made when it was created. A list of callers or of payees does not count: it admits parties, whose
 * code may be anything. */
bool call_runs_listed_code(const struct step *step);
