/* Which other contracts rely on a contract's answers. */
#pragma once

#include "analysis/ir/ir.h"

/* Where another audited contract calls the view or the public variable's getter; or NULL. */
const struct node *asker_of(const struct contract *contract, const struct node *asked);
