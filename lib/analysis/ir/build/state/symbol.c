#include "analysis/ir/build/state/symbol.h"

#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "analysis/ir/build/state/path.h"
#include "analysis/ir/hash.h"
#include "analysis/ir/value.h"
#include "sys/arena.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static unsigned taint_of(const char *name)
{
    static const struct {
        const char *names;
        enum taint origin;
    } table[] = {
        {"msg.sender", FROM_CALLER},
        {"tx.origin", FROM_TX_ORIGIN},
        {"msg.data msg.sig", FROM_ARGUMENT},
        {"msg.value", FROM_PAYMENT},
        {"block.timestamp", FROM_TIME},
        {"block.number", FROM_HEIGHT},
        {"block.chainid", FROM_CHAIN},
        {"blockhash block.prevrandao block.difficulty block.coinbase block.gaslimit block.basefee",
         FROM_BLOCK},
        {"this", FROM_THIS},
        {"balance", FROM_BALANCE},
        {"ecrecover", FROM_SIGNATURE},
    };

    if (!g_ascii_isalpha(*name))
        return 0;
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++)
        if (word_among(name, table[i].names))
            return table[i].origin;
    return 0;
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

/* Completes a new value, once its other fields are set. */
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
        value->taint = taint_of(value->name);
        for (unsigned i = 0; i < value->count && !value_is(value, "balance"); i++)
            value->taint |= value->operands[i]->taint;
    }
    value->loose_number = value_hash(value, false);
    return value;
}

const struct value *unknown(struct builder *builder, const struct node *node)
{
    return value_seal(value_new(builder, VALUE_UNKNOWN, node, "", 0, NULL));
}

/* A number that a long double cannot hold is told from its neighbours by its spelling. */
static const struct value *spelled_constant(struct builder *builder, const struct node *node,
                                            long double number, const char *spelling)
{
    bool is_exact = fabsl(number) < EXACT_BELOW && number == floorl(number);
    struct value *value =
        value_new(builder, VALUE_CONSTANT, node, is_exact ? "" : spelling, 0, NULL);

    value->number = number;
    return value_seal(value);
}

const struct value *constant(struct builder *builder, const struct node *node, long double number)
{
    return spelled_constant(builder, node, number, node->type);
}

/* Rounding toward zero keeps 2^128 - 1 below 2^128. */
long double read_number(const char *digits)
{
    fesetround(FE_TOWARDZERO);
    long double number = strtold(digits, NULL);
    fesetround(FE_TONEAREST);
    return number;
}

static long double subtract(long double left, long double right)
{
    return right > 0 && left - right == left ? nextafterl(left, 0) : left - right;
}

const struct value *largest(struct builder *builder, const struct node *node)
{
    int bits = type_bits(node->type) - type_is_signed(node->type);

    return constant(builder, node, subtract(ldexpl(1, bits), 1));
}

const struct value *literal(struct builder *builder, const struct node *node)
{
    if (node->traits & IS_STRING)
        return spelled_constant(builder, node, NAN, node->name);
    if (word_among(node->name, "true false"))
        return constant(builder, node, node->name[0] == 't');

    g_autoptr(GString) digits = g_string_new(node->name);
    g_string_replace(digits, "_", "", 0);
    return spelled_constant(builder, node, read_number(digits->str), node->name);
}

const struct value *global(struct builder *builder, const struct node *node, const char *name)
{
    return value_seal(value_new(builder, VALUE_GLOBAL, node, name, 0, NULL));
}

const struct value *operation(struct builder *builder, const struct node *node, const char *name,
                              unsigned count, const struct value *const *operands)
{
    bool negates = g_str_equal(name, "!") && count == 1;

    if (negates && operands[0]->kind == VALUE_CONSTANT && !isnan(operands[0]->number))
        return constant(builder, node, operands[0]->number == 0);
    return value_seal(value_new(builder, VALUE_OPERATION, node, name, count, operands));
}

const struct value *operation_on(struct builder *builder, const struct node *node, const char *name,
                                 const GPtrArray *operands)
{
    return operation(builder, node, name, operands->len,
                     (const struct value *const *)operands->pdata);
}

static bool is_exact(const struct value *value)
{
    return value->kind == VALUE_CONSTANT && !*value->name && !isnan(value->number);
}

static bool fits_type(long double number, const char *type)
{
    int bits = type_bits(type);

    if (!bits)
        return strstr(type, "_const ") && isfinite(number);
    if (type_is_signed(type))
        return fabsl(number) < ldexpl(1, bits - 1);
    return number >= 0 && number < ldexpl(1, bits);
}

/* NAN where the result is not certain. */
static long double compare(const char *name, long double left, long double right)
{
    if (word_among(name, "== !="))
        return (left == right) == (name[0] == '=');
    if (word_among(name, "< >="))
        return (left < right) == (name[0] == '<');
    if (word_among(name, "> <="))
        return (left > right) == (name[0] == '>');
    return NAN;
}

static long double calculate(const char *name, long double left, long double right)
{
    if (g_str_equal(name, "**"))
        return powl(left, right);
    if (g_str_equal(name, "<<"))
        return left * exp2l(right);
    switch (name[0]) {
    case '+':
        return left + right;
    case '-':
        return subtract(left, right);
    case '*':
        return left * right;
    case '/':
        return right != 0 ? left / right : NAN;
    default:
        return NAN;
    }
}

static const struct value *fold(struct builder *builder, const struct node *node, const char *name,
                                const struct value *left, const struct value *right)
{
    bool both_exact = is_exact(left) && is_exact(right);
    long double number = both_exact ? compare(name, left->number, right->number) : NAN;

    if (!isnan(number))
        return constant(builder, node, number);
    number = calculate(name, left->number, right->number);
    if (type_bits(node->type))
        number = truncl(number);
    /* The difference of two rounded numbers may be small, and then it would pass for exact. */
    if (!fits_type(number, node->type) || (!both_exact && fabsl(number) < EXACT_BELOW))
        return NULL;
    return spelled_constant(builder, node, number,
                            arena_printf(builder->arena,
                                         "%" G_GINT64_MODIFIER "x %s %" G_GINT64_MODIFIER "x",
                                         left->loose_number, name, right->loose_number));
}

const struct value *binary(struct builder *builder, const struct node *node, const char *name,
                           const struct value *left, const struct value *right)
{
    bool both_constant = left->kind == VALUE_CONSTANT && right->kind == VALUE_CONSTANT;
    const struct value *value = both_constant ? fold(builder, node, name, left, right) : NULL;

    if (value)
        return value;
    value = operation(builder, node, name, OPERANDS(left, right));
    if (type_bits(node->type) && word_among(name, "+ - * / % ** <<")) {
        struct step *step = add_step(builder, STEP_ARITHMETIC, node, value);

        ((struct value *)value)->step = builder->path.last;
        step->wraps = builder->contract->ast->version < 800 || step->in_assembly ||
                      node_within(node, NODE_UNCHECKED) || g_str_equal(name, "<<");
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
        (is_constant && type_bits(node->type) && strstr(operand->type, "int") &&
         fits_type(value->number, node->type)))
        return value;
    if (value_is_number(value, -1) && type_bits(node->type))
        return largest(builder, node);

    const struct value *cast = operation(builder, node, "cast", OPERANDS(value));
    if (type_bits(node->type) && type_bits(operand->type)) {
        add_step(builder, STEP_CAST, node, cast);
        ((struct value *)cast)->step = builder->path.last;
    }
    return cast;
}

const struct value *component(struct builder *builder, const struct node *node,
                              const struct value *tuple, unsigned position)
{
    if (value_is(tuple, "tuple") && position < tuple->count)
        return tuple->operands[position];
    return operation(builder, node, "[]", OPERANDS(tuple, constant(builder, node, position)));
}
