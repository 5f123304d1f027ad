/* The audited code that may call a contract from outside. */
#pragma once

#include "analysis/ir/ir.h"

/* The `x.f` nodes in which x may be the contract: `this` in its own code, and in other contracts
 * whatever has the type of one of its bases or of any interface. */
GPtrArray *requests_to(const struct contract *contract);
