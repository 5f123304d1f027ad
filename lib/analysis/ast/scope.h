/* Finds what names refer to where the compiler does not say: in the legacy AST and in assembly. */
#pragma once

#include "analysis/ast/node.h"

/* Sets `declaration` by the rules of scope, where the compiler did not. */
void resolve_names(const struct ast *ast, struct node *root);
