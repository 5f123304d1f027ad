/* Turns the compiler's output into an AST whose names are linked to their declarations. */
#pragma once

#include "analysis/ast/node.h"

/* Reads solc's standard JSON output. `sources` are the struct source that it was made from. */
struct ast *ast_read(const char *output, size_t length, const GPtrArray *sources,
                     const char *version, GError **error);

void ast_free(struct ast *ast);
