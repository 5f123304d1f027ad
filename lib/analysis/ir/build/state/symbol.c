#include "analysis/ir/build/state/symbol.h"

#include "analysis/ast/type.h"
#include "analysis/ir/build/state/constant.h"
#include "analysis/ir/build/state/path.h"
#include "analysis/ir/hash.h"
#include "analysis/ir/value.h"
#include "sys/arena.h"

#include <string.h>

/* The taint that an operation or a global is the source of. */
static unsigned taint_of(enum op op)
{
    static const enum taint sources[] = {
        [OP_SENDER] = FROM_CALLER,       [OP_TX_ORIGIN] = FROM_TX_ORIGIN,
        [OP_MSG_DATA] = FROM_ARGUMENT,   [OP_MSG_SIG] = FROM_ARGUMENT,
        [OP_MSG_VALUE] = FROM_PAYMENT,   [OP_TIMESTAMP] = FROM_TIME,
        [OP_BLOCK_NUMBER] = FROM_HEIGHT, [OP_CHAINID] = FROM_CHAIN,
        [OP_BLOCKHASH] = FROM_BLOCK,     [OP_PREVRANDAO] = FROM_BLOCK,
        [OP_DIFFICULTY] = FROM_BLOCK,    [OP_COINBASE] = FROM_BLOCK,
        [OP_GASLIMIT] = FROM_BLOCK,      [OP_BASEFEE] = FROM_BLOCK,
        [OP_THIS] = FROM_THIS,           [OP_BALANCE] = FROM_BALANCE,
        [OP_ECRECOVER] = FROM_SIGNATURE,
    };

    return op < G_N_ELEMENTS(sources) ? sources[op] : 0;
}

struct value *value_new(struct builder *builder, enum value_kind kind, const struct node *node,
                        const char *name, unsigned count, const struct value *const *operands)
{
    struct value *value = arena_alloc(builder->arena, sizeof *value + count * sizeof(void *));

    value->kind = kind;
    value->name = name;
    value->node = node;
    value->type = node->type;
    value->step = builder->path.last;
    value->count = count;
    for (unsigned i = 0; i < count; i++)
        value->operands[i] = operands[i];
    value->index = builder->entry->values->len;
    g_ptr_array_add(builder->entry->values, value);
    return value;
}

const struct value *value_seal(struct value *value)
{
    switch (value->kind) {
    case VALUE_UNKNOWN:
        value->taint = FROM_UNKNOWN;
        break;
    case VALUE_ARGUMENT:
        value->taint = FROM_ARGUMENT;
        break;
    case VALUE_PLACE:
    case VALUE_STATE:
        value->taint = FROM_STATE;
        break;
    case VALUE_REPLY:
    case VALUE_SUCCESS:
        value->taint = FROM_REPLY;
        break;
    case VALUE_CONSTANT:
        break;
    default:
        value->taint = taint_of(value->op);
        for (unsigned i = 0; i < value->count && !value_is(value, OP_BALANCE); i++)
            value->taint |= value->operands[i]->taint;
    }
    value->loose_number = value_hash(value, false);
    return value;
}

const struct value *unknown(struct builder *builder, const struct node *node)
{
    return value_seal(value_new(builder, VALUE_UNKNOWN, node, "", 0, NULL));
}

const struct value *named_value(struct builder *builder, enum value_kind kind,
                                const struct node *node, enum op op, const char *name,
                                unsigned count, const struct value *const *operands)
{
    struct value *value = value_new(builder, kind, node, name, count, operands);

    value->op = op;
    return value_seal(value);
}

const struct value *global(struct builder *builder, const struct node *node, enum op op)
{
    return named_value(builder, VALUE_GLOBAL, node, op, op_spelling(op), 0, NULL);
}

struct value *operation_new(struct builder *builder, const struct node *node, enum op op,
                            unsigned count, const struct value *const *operands)
{
    struct value *value =
        value_new(builder, VALUE_OPERATION, node, op_spelling(op), count, operands);

    value->op = op;
    return value;
}

const struct value *operation(struct builder *builder, const struct node *node, enum op op,
                              unsigned count, const struct value *const *operands)
{
    if (op == OP_NOT && operands[0]->integer)
        return constant(builder, node, value_is_number(operands[0], 0));
    return value_seal(operation_new(builder, node, op, count, operands));
}

const struct value *operation_on(struct builder *builder, const struct node *node, enum op op,
                                 const GPtrArray *operands)
{
    return operation(builder, node, op, operands->len,
                     (const struct value *const *)operands->pdata);
}

const struct value *binary(struct builder *builder, const struct node *node, enum op op,
                           const struct value *left, const struct value *right)
{
    const struct value *value = fold(builder, node, op, left, right);

    if (value)
        return value;
    value = operation(builder, node, op, OPERANDS(left, right));
    if (type_bits(node->type) && op_is_arithmetic(op)) {
        struct step *step = add_step(builder, STEP_ARITHMETIC, node, value);

        ((struct value *)value)->step = builder->path.last;
        step->wraps = builder->contract->ast->version < 800 || step->in_assembly ||
                      node_within(node, NODE_UNCHECKED) || op == OP_SHL;
    }
    return value;
}

/* An address is the same value whatever contract it is taken for. */
const struct value *convert(struct builder *builder, const struct node *node,
                            const struct value *value)
{
    const struct node *operand = node->items->pdata[0];
    bool is_constant = value->kind == VALUE_CONSTANT;

    if (type_is_address(node->type) && (type_is_address(operand->type) || is_constant))
        return value;
    if (value_is_number(value, 0) || g_str_equal(node->type, operand->type) ||
        (value->integer && type_bits(node->type) && strstr(operand->type, "int") &&
         fits_type(*value->integer, node->type)))
        return value;
    if (value_is_number(value, -1) && type_bits(node->type))
        return integer_constant(builder, node, integer_greatest(node->type));

    const struct value *cast = operation(builder, node, OP_CAST, OPERANDS(value));
    if (type_bits(node->type) && type_bits(operand->type)) {
        add_step(builder, STEP_CAST, node, cast);
        ((struct value *)cast)->step = builder->path.last;
    }
    return cast;
}

const struct value *component(struct builder *builder, const struct node *node,
                              const struct value *tuple, unsigned position)
{
    if (value_is(tuple, OP_TUPLE) && position < tuple->count)
        return tuple->operands[position];
    return operation(builder, node, OP_INDEX, OPERANDS(tuple, constant(builder, node, position)));
}
