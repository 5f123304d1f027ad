/* Addresses that a caller names, but only from among those that administrators have listed. */
#pragma once

#include "analysis/ir/ir.h"

/* Whether the address is looked up in such a list on the way to the step, or was when it was
 * stored. A record that must exist, and has the address in its key, stands for the look-up that was
 * made when it was created. */
bool address_is_listed(const struct value *address, const struct step *at);
