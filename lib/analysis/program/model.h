/* Finds the entries of a contract, builds their graphs, and runs the passes on them. */
#pragma once

#include "analysis/ir/ir.h"

/* These are for program.h, which keeps what they make. */
struct contract *contract_model(const struct ast *ast, const struct node *node);

/* With only one entry: that function's, or for NULL the constructor's. Access is not settled. */
struct contract *function_model(const struct ast *ast, const struct node *node,
                                const struct node *function);

void contract_free(struct contract *contract);
