#include "analysis/standards/ratios.h"

#include "analysis/dataflow/formula.h"
#include "analysis/ir/value.h"

enum { DEPTH_LIMIT = 6 };

/* Libraries take the direction as an enum, and round up if it is odd. */
static bool asks_for_odd(const struct value *test)
{
    if (!value_is_binary(test, OP_EQ))
        return false;

    const struct value *parity = test->operands[0];
    return value_is_binary(parity, OP_MOD) && value_is_number(parity->operands[1], 2) &&
           value_is_number(test->operands[1], 1) &&
           value_is_number(value_plain(parity->operands[0]), 0);
}

static bool is_never_set(const struct value *flag)
{
    flag = value_plain(flag);
    if (value_is(flag, OP_NOT) && value_is(flag->operands[0], OP_NOT))
        return is_never_set(flag->operands[0]->operands[0]);
    if (value_is_binary(flag, OP_AND))
        return is_never_set(flag->operands[0]) || is_never_set(flag->operands[1]);
    return value_is_number(flag, 0) || asks_for_odd(flag);
}

/* (x + z - 1) / z, in any order. */
static bool is_padded(const struct value *dividend, const struct value *divisor)
{
    dividend = value_plain(dividend);
    if (!value_is_binary(dividend, OP_ADD) && !value_is_binary(dividend, OP_SUB))
        return false;
    return value_contains(dividend, divisor);
}

const struct value *value_floor(const struct value *value)
{
    value = value_formula(value);
    if (value_is_binary(value, OP_ADD) && is_never_set(value->operands[1]))
        return value_floor(value->operands[0]);
    return value_is_binary(value, OP_DIV) && !is_padded(value->operands[0], value->operands[1])
               ? value
               : NULL;
}

static const struct value *factor_within(const struct value *product, value_test *test,
                                         const void *context, unsigned depth)
{
    product = value_formula(product);
    if (!value_is_binary(product, OP_MUL) || depth == DEPTH_LIMIT)
        return test(product, context) ? product : NULL;

    const struct value *found = factor_within(product->operands[0], test, context, depth + 1);
    return found ? found : factor_within(product->operands[1], test, context, depth + 1);
}

const struct value *value_factor(const struct value *product, value_test *test, const void *context)
{
    return factor_within(product, test, context, 0);
}

static double constants_within(const struct value *product, unsigned depth)
{
    product = value_formula(product);
    if (value_is_binary(product, OP_MUL) && depth < DEPTH_LIMIT)
        return constants_within(product->operands[0], depth + 1) *
               constants_within(product->operands[1], depth + 1);
    return product->integer ? integer_to_double(*product->integer) : 1;
}

double constant_factor(const struct value *product)
{
    return constants_within(product, 0);
}
