#include "analysis/ir/build/state/constant.h"

#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "analysis/ir/build/state/symbol.h"
#include "sys/arena.h"

#include <math.h>

const struct value *integer_constant(struct builder *builder, const struct node *node,
                                     struct integer integer)
{
    struct value *value = value_new(builder, VALUE_CONSTANT, node, "", 0, NULL);
    struct integer *kept = arena_alloc(builder->arena, sizeof *kept);

    *kept = integer;
    value->integer = kept;
    return value_seal(value);
}

const struct value *constant(struct builder *builder, const struct node *node, unsigned number)
{
    return integer_constant(builder, node, integer_of(number));
}

const struct value *string_constant(struct builder *builder, const struct node *node,
                                    const char *text)
{
    return value_seal(value_new(builder, VALUE_CONSTANT, node, text, 0, NULL));
}

/* The compiler applies the unit itself unless the result has over 32 digits, which only amounts of
 * ether reach. */
static double unit_of(const struct node *literal)
{
    static const struct {
        const char *word;
        double wei;
    } units[] = {{"gwei", 1e9}, {"szabo", 1e12}, {"finney", 1e15}, {"ether", 1e18}};

    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (g_str_has_suffix(node_text(literal), units[i].word))
            return units[i].wei;
    return 1;
}

const struct value *literal(struct builder *builder, const struct node *node)
{
    struct integer integer;

    if (node->traits & IS_STRING)
        return string_constant(builder, node, node->name);
    if (word_among(node->name, "true false"))
        return constant(builder, node, g_str_equal(node->name, "true"));
    return integer_parse(node->name, unit_of(node), &integer)
               ? integer_constant(builder, node, integer)
               : unknown(builder, node);
}

bool fits_type(struct integer integer, const char *type)
{
    if (!type_bits(type))
        return g_str_has_prefix(type, "int_const ") && !integer.is_infinite;
    return integer_compare(integer, integer_least(type)) >= 0 &&
           integer_compare(integer, integer_greatest(type)) <= 0;
}

static bool comparison_holds(enum op op, int order)
{
    if (order == 0)
        return op == OP_EQ || op == OP_LE || op == OP_GE;
    return op == OP_NE || (order < 0 ? op == OP_LT || op == OP_LE : op == OP_GT || op == OP_GE);
}

/* An infinity, which fits no type, where there is no such result. */
static struct integer calculate(enum op op, struct integer left, struct integer right)
{
    int sign = integer_compare_to(right, 0);

    if (op == OP_ADD)
        return integer_add(left, right);
    if (op == OP_SUB)
        return integer_subtract(left, right);
    if (op == OP_MUL)
        return integer_multiply(left, right);
    if (op == OP_DIV && sign != 0)
        return integer_divide(left, right);
    if (op == OP_EXP && sign >= 0)
        return integer_power(left, right);
    if (op == OP_SHL && sign >= 0)
        return integer_shift_left(left, right);
    return integer_of(INFINITY);
}

const struct value *fold(struct builder *builder, const struct node *node, enum op op,
                         const struct value *left, const struct value *right)
{
    if (!left->integer || !right->integer)
        return NULL;
    if (op_is_equality(op) || op_is_ordering(op))
        return constant(builder, node,
                        comparison_holds(op, integer_compare(*left->integer, *right->integer)));

    struct integer result = calculate(op, *left->integer, *right->integer);
    return fits_type(result, node->type) ? integer_constant(builder, node, result) : NULL;
}
