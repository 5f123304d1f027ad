/* Runs every rule. */
#pragma once

#include "solidity/compile.h"

struct ast;

/* The findings of the rules in a tree, as a JSON array of {check, location, description, evidence,
 * affects}. `cut` is as for note_cut. */
cJSON *audit_ast(const struct ast *ast, cJSON *cut);

/* Adds a target's finding records to `findings`, and gives its status. */
cJSON *audit_target(const struct target *target, GPtrArray *findings);
