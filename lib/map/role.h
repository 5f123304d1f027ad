/* The roles of one contract: who grants each, and what it can do. */
#pragma once

#include "map/callers.h"
#include "map/names.h"

/* The record in `roles` for a holder, which is added if it is new. */
cJSON *role_record(GPtrArray *roles, const struct holder *holder, const struct names *names);
