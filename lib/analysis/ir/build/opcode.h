/* Lowers the calls of inline assembly. Memory is not followed by address: what is loaded or sent
 * is a "memory" operation over all that the function has lately put there. */
#pragma once

#include "analysis/ir/build/state/builder.h"

const struct value *evaluate_opcode(struct builder *builder, const struct node *node);
