/* Every contract that an audit of a target reaches. */
#pragma once

#include "analysis/ir/ir.h"
#include "solidity/target.h"

/* Compiles the target, and shows each audited contract as it would be deployed, then each of the
 * project's others that those may call. What does not compile is left out. A contract lasts only
 * until this returns. */
void each_contract_reached(const struct target *target,
                           void (*visit)(const struct contract *contract, void *context),
                           void *context);
