#include "analysis/ast/operator.h"

#include <glib.h>

static const struct {
    const char *solidity, *assembly, *printed;
} words[] = {
    [OP_NONE] = {.printed = ""},
#define OP(name, solidity, assembly) [OP_##name] = {solidity, assembly},
#define IR_OP(name, spelling) [OP_##name] = {.printed = (spelling)},
#include "analysis/ast/operator.def"
};

/* The names that versions before 0.5, or before 0.7, also accept. */
static const char *present_name(const char *word)
{
    static const char *const names[][2] = {
        {"sha3", "keccak256"}, {"suicide", "selfdestruct"}, {"now", "block.timestamp"}};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(word, names[i][0]))
            return names[i][1];
    return word;
}

static enum op look_up(const char *word, bool in_assembly)
{
    word = present_name(word);
    for (size_t op = 0; op < G_N_ELEMENTS(words); op++) {
        const char *known = in_assembly ? words[op].assembly : words[op].solidity;

        if (known && *known == *word && g_str_equal(known, word))
            return (enum op)op;
    }
    return OP_NONE;
}

enum op op_in_solidity(const char *word)
{
    return look_up(word, false);
}

enum op op_in_assembly(const char *word)
{
    return look_up(word, true);
}

const char *op_spelling(enum op op)
{
    if (words[op].printed)
        return words[op].printed;
    return words[op].solidity ? words[op].solidity : words[op].assembly;
}

bool op_is_symbol(enum op op)
{
    return op >= OP_ADD && op <= OP_DECREMENT;
}

bool op_is_arithmetic(enum op op)
{
    return op >= OP_ADD && op <= OP_SHL;
}

bool op_is_equality(enum op op)
{
    return op == OP_EQ || op == OP_NE;
}

bool op_is_ordering(enum op op)
{
    return op >= OP_LT && op <= OP_GE;
}

bool op_is_global(enum op op)
{
    return op >= OP_THIS && op <= OP_GASLEFT;
}

bool op_is_call(enum op op)
{
    return op >= OP_CALL && op <= OP_TRANSFER;
}

bool op_assigns(enum op op)
{
    return op >= OP_INCREMENT && op <= OP_DELETE;
}

bool op_writes_memory(enum op op)
{
    return op >= OP_MSTORE && op <= OP_EXTCODECOPY;
}

bool op_is_hash(enum op op)
{
    return op >= OP_KECCAK256 && op <= OP_RIPEMD160;
}

bool op_is_encoding(enum op op)
{
    return op >= OP_ENCODE && op <= OP_ENCODE_CALL;
}
