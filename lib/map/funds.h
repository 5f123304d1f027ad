/* The ether and the tokens that an entry moves. */
#pragma once

#include "analysis/ir/ir.h"
#include "stream/json.h"

/* The list `funds` of auditai-map(1). */
cJSON *entry_funds(const struct entry *entry);

/* Whether the step adds an item to that list. */
bool step_moves_funds(const struct step *step);
