#include "analysis/dataflow/interval.h"

#include "analysis/ast/type.h"

#include <math.h>

/* Beyond every type. A lower end is kept below it, and so never becomes an infinity. */
#define FAR 0x1p520

struct interval interval_between(double low, double high)
{
    return (struct interval){integer_of(low), integer_of(high)};
}

struct interval interval_of_integer(struct integer integer)
{
    return (struct interval){integer, integer};
}

static struct interval every_number(void)
{
    return interval_between(-INFINITY, INFINITY);
}

struct interval interval_of_type(const char *type)
{
    return type_bits(type) ? (struct interval){integer_least(type), integer_greatest(type)}
                           : every_number();
}

bool interval_within(struct interval inner, struct interval outer)
{
    return integer_compare(inner.low, outer.low) >= 0 &&
           integer_compare(inner.high, outer.high) <= 0;
}

bool interval_is_unsigned(struct interval interval)
{
    return integer_compare_to(interval.low, 0) >= 0;
}

struct interval interval_meet(struct interval one, struct interval other)
{
    return (struct interval){integer_max(one.low, other.low), integer_min(one.high, other.high)};
}

struct interval interval_join(struct interval one, struct interval other)
{
    return (struct interval){integer_min(one.low, other.low), integer_max(one.high, other.high)};
}

static struct interval product(struct interval a, struct interval b)
{
    const struct integer lefts[] = {a.low, a.high}, rights[] = {b.low, b.high};
    struct interval all = interval_between(INFINITY, -INFINITY);

    for (int i = 0; i < 4; i++)
        all =
            interval_join(all, interval_of_integer(integer_multiply(lefts[i / 2], rights[i % 2])));
    return all;
}

static struct interval quotient(struct interval a, struct interval b)
{
    struct integer zero = integer_of(0), least_divisor = integer_max(b.low, integer_of(1));

    if (!interval_is_unsigned(b))
        return product(a, interval_between(-1, 1));
    return (struct interval){integer_min(a.low, zero),
                             integer_divide(integer_max(a.high, zero), least_divisor)};
}

static struct interval powers_of_two(struct interval exponent)
{
    return (struct interval){integer_power(integer_of(2), exponent.low),
                             integer_power(integer_of(2), exponent.high)};
}

/* An interval is empty where the checks on a path contradict each other, and its upper end may then
 * be negative. */
static struct interval apply_unsigned(enum op op, struct interval a, struct interval b)
{
    struct integer zero = integer_of(0), one = integer_of(1);

    b.high = integer_max(b.high, zero);
    switch (op) {
    case OP_MOD:
        return (struct interval){
            zero, integer_min(a.high, integer_max(integer_subtract(b.high, one), zero))};
    case OP_BIT_AND:
        return (struct interval){zero, integer_min(a.high, b.high)};
    case OP_SHR:
        return quotient(a, powers_of_two(b));
    case OP_SHL:
        return product(a, powers_of_two(b));
    case OP_EXP:
        return (struct interval){zero, integer_max(one, integer_power(a.high, b.high))};
    default:
        return every_number();
    }
}

static struct interval apply(enum op op, struct interval a, struct interval b)
{
    switch (op) {
    case OP_ADD:
        return (struct interval){integer_add(a.low, b.low), integer_add(a.high, b.high)};
    case OP_SUB:
        return (struct interval){integer_subtract(a.low, b.high), integer_subtract(a.high, b.low)};
    case OP_MUL:
        return product(a, b);
    case OP_DIV:
        return quotient(a, b);
    default:
        return interval_is_unsigned(a) && interval_is_unsigned(b) ? apply_unsigned(op, a, b)
                                                                  : every_number();
    }
}

struct interval interval_apply(enum op op, struct interval left, struct interval right)
{
    struct interval results = apply(op, left, right);

    return (struct interval){integer_min(results.low, integer_of(FAR)),
                             integer_max(results.high, integer_of(-FAR))};
}
