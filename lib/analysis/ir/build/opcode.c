#include "analysis/ir/build/opcode.h"

#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "analysis/ir/build/expression.h"
#include "analysis/ir/build/external.h"
#include "analysis/ir/build/inline.h"
#include "analysis/ir/build/state/path.h"
#include "analysis/ir/build/state/pointer.h"
#include "analysis/ir/build/state/storage.h"
#include "analysis/ir/build/state/symbol.h"
#include "analysis/ir/value.h"
#include "sys/arena.h"

enum { WORDS_REMEMBERED = 12 };

struct translation {
    const char *opcode, *name;
};

static const struct translation operators[] = {
    {"add", "+"},  {"sub", "-"}, {"mul", "*"}, {"div", "/"}, {"mod", "%"},
    {"exp", "**"}, {"lt", "<"},  {"gt", ">"},  {"eq", "=="}, {"and", "&"},
    {"or", "|"},   {"xor", "^"}, {NULL},
};

static const struct translation globals[] = {
    {"caller", "msg.sender"},
    {"origin", "tx.origin"},
    {"callvalue", "msg.value"},
    {"address", "this"},
    {"timestamp", "block.timestamp"},
    {"number", "block.number"},
    {"chainid", "block.chainid"},
    {"coinbase", "block.coinbase"},
    {"difficulty", "block.difficulty"},
    {"prevrandao", "block.prevrandao"},
    {"gaslimit", "block.gaslimit"},
    {"basefee", "block.basefee"},
    {"gasprice", "tx.gasprice"},
    {"gas", "gasleft"},
    {NULL},
};

static const struct translation operations[] = {
    {"iszero", "!"}, {"not", "~"}, {"extcodesize", "code"}, {"extcodehash", "codehash"}, {NULL},
};

#define PURE_OPCODES                                                                               \
    "sdiv smod slt sgt sar byte signextend addmod mulmod clz balance blockhash blobhash pop "      \
    "blobbasefee codesize codecopy extcodecopy mcopy msize"

static const char *translate(const struct translation *table, const char *opcode)
{
    while (table->opcode && !g_str_equal(table->opcode, opcode))
        table++;
    return table->name;
}

static const struct value *at(const struct builder *builder, const GPtrArray *arguments, unsigned i)
{
    return i < arguments->len ? arguments->pdata[i] : builder->zero;
}

struct word {
    const struct value *offset, *value; /* offset may be NULL */
};

static bool is_fixed(const struct value *offset)
{
    return offset && offset->kind == VALUE_CONSTANT;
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
    for (; position && is_fixed(offset); position--) {
        const struct word *last = active->memory->pdata[position - 1];
        if (!is_fixed(last->offset) || last->offset->number <= offset->number)
            break;
    }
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
    return operation_on(builder, node, "memory", parts);
}

static const struct value *call_opcode(struct builder *builder, const struct node *node,
                                       const GPtrArray *arguments)
{
    bool has_ether = word_among(node->name, "call callcode");
    const struct value *size = at(builder, arguments, 3 + has_ether);
    struct call call = {
        .kind = word_among(node->name, "call staticcall") ? CALL_LOW_LEVEL : CALL_DELEGATE,
        .name = "",
        .gas = at(builder, arguments, 0),
        .receiver = at(builder, arguments, 1),
        .ether = has_ether ? at(builder, arguments, 2) : NULL,
        .is_static = g_str_equal(node->name, "staticcall"),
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

/* What an opcode does to Solidity's own objects. */
static void write_objects(struct builder *builder, const struct node *node,
                          const GPtrArray *arguments)
{
    const char *name = node->name;
    unsigned first = g_str_equal(name, "extcodecopy");
    const struct value *address = at(builder, arguments, first),
                       *source = at(builder, arguments, first + 1);
    const struct value *size = at(builder, arguments, first + 2);

    if (word_among(name, "mstore mstore8"))
        overwrite(builder, node, address,
                  constant(builder, node, g_str_equal(name, "mstore") ? 32 : 1), source);
    else if (g_str_equal(name, "calldatacopy"))
        overwrite(builder, node, address, size, global(builder, node, "msg.data"));
    else if (g_str_equal(name, "returndatacopy"))
        overwrite(builder, node, address, size, builder->reply);
    else if (word_among(name, "mcopy codecopy extcodecopy"))
        overwrite(builder, node, address, size, memory_at(builder, node, source));
}

/* NULL for an opcode that touches neither memory nor storage. */
static const struct value *access_data(struct builder *builder, const struct node *node,
                                       const GPtrArray *arguments)
{
    const char *name = node->name, *space = *name == 't' ? "transient " : "";
    const struct value *first = at(builder, arguments, 0);

    if (word_among(name, "sload tload"))
        return load(builder, node, place_at(builder, node, first, space));
    if (g_str_equal(name, "returndatasize"))
        return operation(builder, node, "memory", OPERANDS(builder->reply));
    if (g_str_equal(name, "mload")) {
        bool is_free_pointer = value_is_number(first, 0x40);
        return is_free_pointer ? free_memory(builder, node) : memory_at(builder, node, first);
    }
    if (word_among(name, "calldataload calldatasize"))
        return operation(builder, node, name, OPERANDS(global(builder, node, "msg.data"), first));
    if (word_among(name, "keccak256 sha3")) {
        const struct value *data = memory_at(builder, node, first);
        struct step *step = add_step(builder, STEP_BUILTIN, node, NULL);
        return step->value = operation(builder, node, "keccak256", OPERANDS(data));
    }
    if (word_among(name, "sstore tstore"))
        store(builder, node, place_at(builder, node, first, space), at(builder, arguments, 1));
    else if (word_among(name, "mstore mstore8"))
        remember(builder, first, at(builder, arguments, 1));
    else if (g_str_equal(name, "calldatacopy"))
        remember(builder, NULL, global(builder, node, "msg.data"));
    else if (g_str_equal(name, "returndatacopy"))
        remember(builder, NULL, builder->reply);
    else
        return NULL;
    return builder->zero;
}

/* NULL for an opcode that is no step of its own. */
static const struct value *act(struct builder *builder, const struct node *node,
                               GPtrArray *arguments)
{
    const char *name = node->name;

    if (word_among(name, "call callcode delegatecall staticcall"))
        return call_opcode(builder, node, arguments);
    if (word_among(name, "create create2")) {
        struct call call = {CALL_CREATE, "", .receiver = builder->zero,
                            .ether = at(builder, arguments, 0),
                            .data = memory_at(builder, node, at(builder, arguments, 1))};
        return call_external(builder, node, &call);
    }
    if (word_among(name, "selfdestruct suicide"))
        add_step(builder, STEP_DESTROY, node, at(builder, arguments, 0));
    if (word_among(name, "selfdestruct suicide return stop"))
        leave_for(builder, node, &builder->halted);
    else if (word_among(name, "revert invalid"))
        builder->path.last = NULL;
    else if (word_among(name, "log0 log1 log2 log3 log4"))
        add_step(builder, STEP_EMIT, node, operation_on(builder, node, "tuple", arguments));
    else
        return NULL;
    return builder->zero;
}

/* A mask or a pair of shifts that only cleans an address leaves it as it is. */
static const struct value *cleaned_address(const char *name, const struct value *left,
                                           const struct value *right)
{
    if (g_str_equal(name, "&") && type_is_address(left->type) && !right->taint)
        return left;
    if (g_str_equal(name, ">>") && value_is_number(right, 96) && value_is(left, "<<") &&
        value_is_number(left->operands[1], 96))
        return left->operands[0];
    return NULL;
}

static const struct value *combine(struct builder *builder, const struct node *node,
                                   const char *name, const struct value *left,
                                   const struct value *right)
{
    const struct value *address = cleaned_address(name, left, right);

    return address ? address : binary(builder, node, name, left, right);
}

const struct value *evaluate_opcode(struct builder *builder, const struct node *node)
{
    GPtrArray *arguments = arena_list(builder->arena);
    const struct value *result = NULL;
    const char *name = node->name;

    /* Yul evaluates from right to left. */
    for (unsigned i = node->items->len; i-- > 0;)
        g_ptr_array_insert(arguments, 0, (void *)evaluate(builder, node->items->pdata[i]));

    const struct value *first = at(builder, arguments, 0), *second = at(builder, arguments, 1);
    if (node->declaration)
        return call_internal(builder, node, node->declaration, arguments);
    if (translate(operators, name))
        return combine(builder, node, translate(operators, name), first, second);
    if (word_among(name, "shl shr"))
        return combine(builder, node, name[2] == 'l' ? "<<" : ">>", second, first);
    if (translate(globals, name))
        return global(builder, node, translate(globals, name));
    if (translate(operations, name))
        return operation(builder, node, translate(operations, name), OPERANDS(first));
    if (g_str_equal(name, "selfbalance"))
        return operation(builder, node, "balance", OPERANDS(global(builder, node, "this")));
    write_objects(builder, node, arguments);
    if (word_among(name, PURE_OPCODES))
        return operation_on(builder, node, name, arguments);
    if ((result = access_data(builder, node, arguments)) ||
        (result = act(builder, node, arguments)))
        return result;
    if (!g_str_has_suffix(name, "_offset"))
        add_unknown(builder, node);
    return unknown(builder, node);
}
