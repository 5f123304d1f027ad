/* Prints values, for findings and for `auditai facts`. */
#pragma once

#include "analysis/ir/ir.h"

/* As it would be written in Solidity, in terms of the entry's arguments and of state, with the
 * deepest parts left out. It lives as long as the contract. */
const char *value_text(const struct value *value);
