/* From the compiler's output to linked nodes. */
#pragma once

#include "analysis/ast/node.h"

/* Reads solc's standard JSON output. `sources` are the struct source that it was made from.
 * It swaps cJSON's allocator meanwhile, so it goes with neither threads nor json_never_free. */
struct ast *ast_read(const char *output, size_t length, const GPtrArray *sources,
                     const char *version, GError **error);

void ast_free(struct ast *ast);
