/* The operators and built-ins of Solidity and of inline assembly, and the operations that only the
 * IR has. An operation that both languages have is one operator: `add` and `+` are OP_ADD, and
 * `caller` and `msg.sender` are OP_SENDER. */
#pragma once

#include <stdbool.h>

enum op {
    OP_NONE,
#define OP(name, solidity, assembly) OP_##name,
#define IR_OP(name, spelling) OP_##name,
#include "analysis/ast/operator.def"
#undef OP
#undef IR_OP
};

/* Each gives OP_NONE for a word that the language does not have. */
enum op op_in_solidity(const char *word);
enum op op_in_assembly(const char *word);

/* Its word in Solidity if it has one, and otherwise its word in assembly or in the IR. */
const char *op_spelling(enum op op);

bool op_is_symbol(enum op op);     /* written with punctuation, such as + or && */
bool op_is_arithmetic(enum op op); /* + - * / % ** << */
bool op_is_equality(enum op op);   /* == != */
bool op_is_ordering(enum op op);   /* < <= > >= */
bool op_is_global(enum op op);     /* msg.sender, block.number and the like */
bool op_is_call(enum op op);       /* a low-level call, or a payment of ether */
bool op_assigns(enum op op);       /* ++ -- delete */
bool op_writes_memory(enum op op); /* mstore, and the opcodes that copy */
bool op_is_hash(enum op op);
bool op_is_encoding(enum op op); /* abi.encode and its variants */
