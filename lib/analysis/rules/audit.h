/* Runs every rule. */
#pragma once

#include "solidity/target.h"

struct ast;

/* Adds a target's finding records to `findings`, and gives its status. */
cJSON *audit_target(const struct target *target, GPtrArray *findings);
