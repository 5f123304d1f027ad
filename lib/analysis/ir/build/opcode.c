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

static const struct value *at(const struct tracer *tracer, const GPtrArray *arguments, unsigned i)
{
    return i < arguments->len ? arguments->pdata[i] : tracer->zero;
}

struct word {
    const struct value *offset, *value; /* offset may be NULL */
};

static bool is_fixed(const struct value *offset)
{
    return offset && offset->kind == VALUE_CONSTANT;
}

/* Words at fixed offsets are kept in the order of memory, and the others in the order of time. */
static void remember(struct tracer *tracer, const struct value *offset, const struct value *value)
{
    struct activation *active = tracer->active;
    struct word *word = pool_alloc(tracer->pool, sizeof *word);

    *word = (struct word){offset, value};
    if (!active->memory)
        active->memory = pool_list(tracer->pool);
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
static const struct value *memory_at(struct tracer *tracer, const struct node *node,
                                     const struct value *pointer)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();

    if (tracer->active->memory && !pointer->origins)
        FOR_EACH (const struct word, word, tracer->active->memory)
            g_ptr_array_add(parts, (void *)word->value);
    if (pointer->kind != VALUE_CONSTANT)
        g_ptr_array_add(parts, (void *)pointer);
    return operation_on(tracer, node, "memory", parts);
}

static const struct value *call_opcode(struct tracer *tracer, const struct node *node,
                                       const GPtrArray *arguments)
{
    bool has_ether = word_among(node->name, "call callcode");
    const struct value *size = at(tracer, arguments, 3 + has_ether);
    struct call call = {
        .kind = word_among(node->name, "call staticcall") ? CALL_LOW_LEVEL : CALL_DELEGATE,
        .name = "",
        .gas = at(tracer, arguments, 0),
        .receiver = at(tracer, arguments, 1),
        .ether = has_ether ? at(tracer, arguments, 2) : NULL,
        .is_static = g_str_equal(node->name, "staticcall"),
    };

    if (!value_is_number(size, 0))
        call.data = memory_at(tracer, node, at(tracer, arguments, 2 + has_ether));

    const struct value *success = call_external(tracer, node, &call);
    tracer->active->memory = NULL;
    overwrite(tracer, node, at(tracer, arguments, 4 + has_ether),
              at(tracer, arguments, 5 + has_ether), tracer->reply);
    if (!value_is_number(at(tracer, arguments, 5 + has_ether), 0))
        remember(tracer, NULL, tracer->reply);
    return success;
}

/* What an opcode does to Solidity's own objects. */
static void write_objects(struct tracer *tracer, const struct node *node,
                          const GPtrArray *arguments)
{
    const char *name = node->name;
    unsigned first = g_str_equal(name, "extcodecopy");
    const struct value *address = at(tracer, arguments, first),
                       *source = at(tracer, arguments, first + 1);
    const struct value *size = at(tracer, arguments, first + 2);

    if (word_among(name, "mstore mstore8"))
        overwrite(tracer, node, address,
                  constant(tracer, node, g_str_equal(name, "mstore") ? 32 : 1), source);
    else if (g_str_equal(name, "calldatacopy"))
        overwrite(tracer, node, address, size, global(tracer, node, "msg.data"));
    else if (g_str_equal(name, "returndatacopy"))
        overwrite(tracer, node, address, size, tracer->reply);
    else if (word_among(name, "mcopy codecopy extcodecopy"))
        overwrite(tracer, node, address, size, memory_at(tracer, node, source));
}

/* NULL for an opcode that touches neither memory nor storage. */
static const struct value *access_data(struct tracer *tracer, const struct node *node,
                                       const GPtrArray *arguments)
{
    const char *name = node->name, *space = *name == 't' ? "transient " : "";
    const struct value *first = at(tracer, arguments, 0);

    if (word_among(name, "sload tload"))
        return load(tracer, node, place_at(tracer, node, first, space));
    if (g_str_equal(name, "returndatasize"))
        return operation(tracer, node, "memory", OPERANDS(tracer->reply));
    if (g_str_equal(name, "mload")) {
        bool is_free_pointer = value_is_number(first, 0x40);
        return is_free_pointer ? free_memory(tracer, node) : memory_at(tracer, node, first);
    }
    if (word_among(name, "calldataload calldatasize"))
        return operation(tracer, node, name, OPERANDS(global(tracer, node, "msg.data"), first));
    if (word_among(name, "keccak256 sha3")) {
        const struct value *data = memory_at(tracer, node, first);
        struct step *step = add_step(tracer, STEP_BUILTIN, node, NULL);
        return step->value = operation(tracer, node, "keccak256", OPERANDS(data));
    }
    if (word_among(name, "sstore tstore"))
        store(tracer, node, place_at(tracer, node, first, space), at(tracer, arguments, 1));
    else if (word_among(name, "mstore mstore8"))
        remember(tracer, first, at(tracer, arguments, 1));
    else if (g_str_equal(name, "calldatacopy"))
        remember(tracer, NULL, global(tracer, node, "msg.data"));
    else if (g_str_equal(name, "returndatacopy"))
        remember(tracer, NULL, tracer->reply);
    else
        return NULL;
    return tracer->zero;
}

/* NULL for an opcode that is no step of its own. */
static const struct value *act(struct tracer *tracer, const struct node *node, GPtrArray *arguments)
{
    const char *name = node->name;

    if (word_among(name, "call callcode delegatecall staticcall"))
        return call_opcode(tracer, node, arguments);
    if (word_among(name, "create create2")) {
        struct call call = {CALL_CREATE, "", .receiver = tracer->zero,
                            .ether = at(tracer, arguments, 0),
                            .data = memory_at(tracer, node, at(tracer, arguments, 1))};
        return call_external(tracer, node, &call);
    }
    if (word_among(name, "selfdestruct suicide"))
        add_step(tracer, STEP_DESTROY, node, at(tracer, arguments, 0));
    if (word_among(name, "selfdestruct suicide return stop"))
        leave_for(tracer, node, &tracer->halted);
    else if (word_among(name, "revert invalid"))
        tracer->path.last = NULL;
    else if (word_among(name, "log0 log1 log2 log3 log4"))
        add_step(tracer, STEP_EMIT, node, operation_on(tracer, node, "tuple", arguments));
    else
        return NULL;
    return tracer->zero;
}

/* A mask or a pair of shifts that only cleans an address leaves it as it is. */
static const struct value *cleaned_address(const char *name, const struct value *left,
                                           const struct value *right)
{
    if (g_str_equal(name, "&") && type_is_address(left->type) && !right->origins)
        return left;
    if (g_str_equal(name, ">>") && value_is_number(right, 96) && value_is(left, "<<") &&
        value_is_number(left->operands[1], 96))
        return left->operands[0];
    return NULL;
}

static const struct value *combine(struct tracer *tracer, const struct node *node, const char *name,
                                   const struct value *left, const struct value *right)
{
    const struct value *address = cleaned_address(name, left, right);

    return address ? address : binary(tracer, node, name, left, right);
}

const struct value *evaluate_opcode(struct tracer *tracer, const struct node *node)
{
    GPtrArray *arguments = pool_list(tracer->pool);
    const struct value *result = NULL;
    const char *name = node->name;

    /* Yul evaluates from right to left. */
    for (unsigned i = node->items->len; i-- > 0;)
        g_ptr_array_insert(arguments, 0, (void *)evaluate(tracer, node->items->pdata[i]));

    const struct value *first = at(tracer, arguments, 0), *second = at(tracer, arguments, 1);
    if (node->declaration)
        return call_internal(tracer, node, node->declaration, arguments);
    if (translate(operators, name))
        return combine(tracer, node, translate(operators, name), first, second);
    if (word_among(name, "shl shr"))
        return combine(tracer, node, name[2] == 'l' ? "<<" : ">>", second, first);
    if (translate(globals, name))
        return global(tracer, node, translate(globals, name));
    if (translate(operations, name))
        return operation(tracer, node, translate(operations, name), OPERANDS(first));
    if (g_str_equal(name, "selfbalance"))
        return operation(tracer, node, "balance", OPERANDS(global(tracer, node, "this")));
    write_objects(tracer, node, arguments);
    if (word_among(name, PURE_OPCODES))
        return operation_on(tracer, node, name, arguments);
    if ((result = access_data(tracer, node, arguments)) || (result = act(tracer, node, arguments)))
        return result;
    if (!g_str_has_suffix(name, "_offset"))
        add_unknown(tracer, node);
    return unknown(tracer, node);
}
