#include "analysis/ir/build/opcode.h"

#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "analysis/ir/build/expression.h"
#include "analysis/ir/build/external.h"
#include "analysis/ir/build/inline.h"
#include "analysis/ir/build/state/constant.h"
#include "analysis/ir/build/state/path.h"
#include "analysis/ir/build/state/pointer.h"
#include "analysis/ir/build/state/storage.h"
#include "analysis/ir/build/state/symbol.h"
#include "analysis/ir/value.h"
#include "sys/arena.h"

#define TRANSIENT "transient "

enum { WORDS_REMEMBERED = 12 };

static const struct value *at(const struct builder *builder, const GPtrArray *arguments, unsigned i)
{
    return i < arguments->len ? arguments->pdata[i] : builder->zero;
}

struct word {
    const struct value *offset, *value; /* offset may be NULL */
};

static bool lies_after(const struct word *word, const struct word *other)
{
    const struct integer *here = word->offset ? word->offset->integer : NULL;
    const struct integer *there = other->offset ? other->offset->integer : NULL;

    return here && there && integer_compare(*here, *there) > 0;
}

/* Words at fixed offsets are kept in the order of memory, and the others in the order of time. */
static void remember(struct builder *builder, const struct value *offset, const struct value *value)
{
    struct activation *active = builder->active;
    struct word *word = arena_alloc(builder->arena, sizeof *word);

    *word = (struct word){offset, value};
    if (!active->memory)
        active->memory = arena_list(builder->arena);
    if (active->memory->len == WORDS_REMEMBERED)
        g_ptr_array_remove_index(active->memory, 0);

    unsigned position = active->memory->len;
    while (position && lies_after(active->memory->pdata[position - 1], word))
        position--;
    g_ptr_array_insert(active->memory, (int)position, word);
}

/* The pointer is a part too: it may be a Solidity variable that stands for its contents. */
static const struct value *memory_at(struct builder *builder, const struct node *node,
                                     const struct value *pointer)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();

    if (builder->active->memory && !pointer->taint)
        FOR_EACH (const struct word, word, builder->active->memory)
            g_ptr_array_add(parts, (void *)word->value);
    if (pointer->kind != VALUE_CONSTANT)
        g_ptr_array_add(parts, (void *)pointer);
    return operation_on(builder, node, OP_MEMORY, parts);
}

static const struct value *call_opcode(struct builder *builder, const struct node *node,
                                       const GPtrArray *arguments)
{
    bool has_ether = node->op == OP_CALL || node->op == OP_CALLCODE;
    const struct value *size = at(builder, arguments, 3 + has_ether);
    struct call call = {
        .kind = node->op == OP_CALL || node->op == OP_STATICCALL ? CALL_LOW_LEVEL : CALL_DELEGATE,
        .name = "",
        .gas = at(builder, arguments, 0),
        .receiver = at(builder, arguments, 1),
        .ether = has_ether ? at(builder, arguments, 2) : NULL,
        .is_static = node->op == OP_STATICCALL,
    };

    if (!value_is_number(size, 0))
        call.data = memory_at(builder, node, at(builder, arguments, 2 + has_ether));

    const struct value *success = call_external(builder, node, &call);
    builder->active->memory = NULL;
    overwrite(builder, node, at(builder, arguments, 4 + has_ether),
              at(builder, arguments, 5 + has_ether), builder->reply);
    if (!value_is_number(at(builder, arguments, 5 + has_ether), 0))
        remember(builder, NULL, builder->reply);
    return success;
}

static void write_memory(struct builder *builder, const struct node *node,
                         const GPtrArray *arguments)
{
    unsigned first = node->op == OP_EXTCODECOPY;
    const struct value *address = at(builder, arguments, first),
                       *source = at(builder, arguments, first + 1);
    const struct value *size = at(builder, arguments, first + 2);

    if (node->op == OP_MSTORE || node->op == OP_MSTORE8) {
        overwrite(builder, node, address, constant(builder, node, node->op == OP_MSTORE ? 32 : 1),
                  source);
        remember(builder, address, source);
    } else if (node->op == OP_CALLDATACOPY || node->op == OP_RETURNDATACOPY) {
        source = node->op == OP_CALLDATACOPY ? global(builder, node, OP_MSG_DATA) : builder->reply;
        overwrite(builder, node, address, size, source);
        remember(builder, NULL, source);
    } else {
        overwrite(builder, node, address, size, memory_at(builder, node, source));
    }
}

/* Whether a variable of this type may share its word of storage with its neighbours. */
static bool is_packed(const char *type)
{
    return !word_among(type, "uint256 int256 bytes32 bytes string") &&
           !g_str_has_prefix(type, "mapping") && !g_str_has_suffix(type, "]");
}

static void write_storage(struct builder *builder, const struct node *node,
                          const GPtrArray *arguments)
{
    const struct value *place =
        place_at(builder, node, at(builder, arguments, 0), node->op == OP_TSTORE ? TRANSIENT : "");
    const struct slot *slot = place->slot;

    builder->contract->overlays_storage |= slot->variable && !slot->parent && is_packed(slot->type);
    store(builder, node, place, at(builder, arguments, 1));
}

/* NULL for an opcode that reads no data. */
static const struct value *read_data(struct builder *builder, const struct node *node,
                                     const struct value *address)
{
    switch (node->op) {
    case OP_SLOAD:
    case OP_TLOAD:
        return load(builder, node,
                    place_at(builder, node, address, node->op == OP_TLOAD ? TRANSIENT : ""));
    case OP_MLOAD:
        return value_is_number(address, FREE_POINTER) ? free_memory(builder, node)
                                                      : memory_at(builder, node, address);
    case OP_RETURNDATASIZE:
        return operation(builder, node, OP_MEMORY, OPERANDS(builder->reply));
    case OP_CALLDATALOAD:
    case OP_CALLDATASIZE:
        return operation(builder, node, node->op,
                         OPERANDS(global(builder, node, OP_MSG_DATA), address));
    case OP_SELFBALANCE:
        return operation(builder, node, OP_BALANCE, OPERANDS(global(builder, node, OP_THIS)));
    case OP_KECCAK256: {
        const struct value *data = memory_at(builder, node, address);
        struct step *step = add_step(builder, STEP_BUILTIN, node, NULL);
        return step->value = operation(builder, node, OP_KECCAK256, OPERANDS(data));
    }
    default:
        return NULL;
    }
}

/* Lowers an opcode that has an effect. Gives false for any other. */
static bool act(struct builder *builder, const struct node *node, GPtrArray *arguments)
{
    enum op op = node->op;

    if (op == OP_SELFDESTRUCT)
        add_step(builder, STEP_DESTROY, node, at(builder, arguments, 0));
    if (op == OP_SELFDESTRUCT || op == OP_RETURN || op == OP_STOP)
        leave_for(builder, node, &builder->halted);
    else if (op == OP_REVERT || op == OP_INVALID)
        builder->path.last = NULL;
    else if (op >= OP_LOG0 && op <= OP_LOG4)
        add_step(builder, STEP_EMIT, node, operation_on(builder, node, OP_TUPLE, arguments));
    else if (op == OP_SSTORE || op == OP_TSTORE)
        write_storage(builder, node, arguments);
    else if (op_writes_memory(op))
        write_memory(builder, node, arguments);
    else
        return false;
    return true;
}

/* A mask or a pair of shifts that only cleans an address leaves it as it is. */
static const struct value *combine(struct builder *builder, const struct node *node,
                                   const struct value *left, const struct value *right)
{
    if (node->op == OP_BIT_AND && type_is_address(left->type) && !right->taint)
        return left;
    if (node->op == OP_SHR && value_is_number(right, 96) && value_is(left, OP_SHL) &&
        value_is_number(left->operands[1], 96))
        return left->operands[0];
    return binary(builder, node, node->op, left, right);
}

static const struct value *apply(struct builder *builder, const struct node *node,
                                 GPtrArray *arguments)
{
    const struct value *first = at(builder, arguments, 0), *second = at(builder, arguments, 1);
    enum op op = node->op;

    if (op == OP_NOT || op == OP_BIT_NOT || op == OP_CODE || op == OP_CODEHASH)
        return operation(builder, node, op, OPERANDS(first));
    if (op == OP_SHL || op == OP_SHR)
        return combine(builder, node, second, first);
    if (op_is_symbol(op))
        return combine(builder, node, first, second);
    if (op_is_global(op))
        return global(builder, node, op);
    if (op_is_call(op))
        return call_opcode(builder, node, arguments);
    if (op == OP_CREATE || op == OP_CREATE2)
        return call_external(
            builder, node,
            &(struct call){CALL_CREATE, "", .receiver = builder->zero, .ether = first,
                           .data = memory_at(builder, node, second),
                           .salt = op == OP_CREATE2 ? at(builder, arguments, 3) : NULL});
    if (act(builder, node, arguments))
        return builder->zero;

    const struct value *data = read_data(builder, node, first);
    return data ? data : operation_on(builder, node, op, arguments);
}

const struct value *evaluate_opcode(struct builder *builder, const struct node *node)
{
    GPtrArray *arguments = arena_list(builder->arena);

    /* Yul evaluates from right to left. */
    for (unsigned i = node->items->len; i-- > 0;)
        g_ptr_array_insert(arguments, 0, (void *)evaluate(builder, node->items->pdata[i]));

    if (node->declaration)
        return call_internal(builder, node, node->declaration, arguments);
    if (node->op)
        return apply(builder, node, arguments);
    if (!g_str_has_suffix(node->name, "_offset"))
        add_unknown(builder, node);
    return unknown(builder, node);
}
