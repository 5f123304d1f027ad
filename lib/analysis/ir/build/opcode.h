/* Lowers the opcodes and function calls of inline assembly. Memory is not followed by address: what
 * is loaded or sent is an OP_MEMORY of all that the function has lately stored. */
#pragma once

#include "analysis/ir/build/state/builder.h"

const struct value *evaluate_opcode(struct builder *builder, const struct node *node);
