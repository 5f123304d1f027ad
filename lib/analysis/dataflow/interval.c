/* Interval arithmetic. */
#include "analysis/dataflow/interval.h"

#include "analysis/ast/type.h"

#include <glib.h>
#include <math.h>

#define INEXACT 0x1p64L

static const struct interval EVERY_NUMBER = {-INFINITY, INFINITY};

struct interval interval_of_type(const char *type)
{
    int bits = type_bits(type);

    if (bits == 0)
        return EVERY_NUMBER;
    if (type_is_signed(type))
        return (struct interval){-ldexpl(1, bits - 1), ldexpl(1, bits - 1) - 1};
    return (struct interval){0, ldexpl(1, bits) - 1};
}

/* The model rounds long constants toward zero. */
struct interval interval_of_number(long double number)
{
    return (struct interval){number, number < INEXACT ? number : nextafterl(number, INFINITY)};
}

bool interval_within(struct interval inner, struct interval outer)
{
    return inner.low >= outer.low && inner.high <= outer.high;
}

struct interval interval_meet(struct interval one, struct interval other)
{
    return (struct interval){fmaxl(one.low, other.low), fminl(one.high, other.high)};
}

struct interval interval_join(struct interval one, struct interval other)
{
    return (struct interval){fminl(one.low, other.low), fmaxl(one.high, other.high)};
}

static long double sum_up(long double a, long double b)
{
    long double sum = a + b;
    bool is_short = sum - a < b || sum - b < a || (sum >= INEXACT && fmaxl(a, b) < INEXACT);

    return is_short ? nextafterl(sum, INFINITY) : sum;
}

static bool is_power_of_two(long double number)
{
    int exponent;

    return fabsl(frexpl(number, &exponent)) == 0.5L;
}

static long double product_up(long double a, long double b)
{
    if (a == 0 || b == 0)
        return 0;
    if (fabsl(a * b) < INEXACT ||
        (fmaxl(a, b) >= INEXACT && (is_power_of_two(a) || is_power_of_two(b))))
        return a * b;
    return nextafterl(a * b, INFINITY);
}

static struct interval sum(struct interval a, struct interval b)
{
    return (struct interval){-sum_up(-a.low, -b.low), sum_up(a.high, b.high)};
}

/* The least number of a signed type is reached, so its negation is too. */
static struct interval negation(struct interval interval)
{
    return (struct interval){-interval.high, interval_of_number(-interval.low).high};
}

static struct interval product(struct interval a, struct interval b)
{
    const long double lefts[] = {a.low, a.high}, rights[] = {b.low, b.high};
    struct interval all = {INFINITY, -INFINITY};

    for (int i = 0; i < 4; i++) {
        long double left = lefts[i / 2], right = rights[i % 2];
        all = interval_join(all,
                            (struct interval){-product_up(-left, right), product_up(left, right)});
    }
    return all;
}

static struct interval quotient(struct interval a, struct interval b)
{
    if (b.low < 0)
        return product(a, (struct interval){-1, 1});

    long double divisor = fmaxl(b.low, 1), high = floorl(fmaxl(a.high, 0) / divisor);
    if (high >= INEXACT && !is_power_of_two(divisor))
        high = nextafterl(high, INFINITY);
    return (struct interval){fminl(a.low, 0), high};
}

static struct interval powers_of_two(struct interval exponent)
{
    return (struct interval){ldexpl(1, (int)fminl(exponent.low, 512)),
                             interval_of_number(ldexpl(1, (int)fminl(exponent.high, 512))).high};
}

static struct interval apply_unsigned(const char *symbol, struct interval a, struct interval b)
{
    if (g_str_equal(symbol, "%"))
        return (struct interval){0, fminl(a.high, fmaxl(b.high - 1, 0))};
    if (g_str_equal(symbol, "&"))
        return (struct interval){0, fminl(a.high, b.high)};
    if (g_str_equal(symbol, ">>"))
        return quotient(a, powers_of_two(b));
    if (g_str_equal(symbol, "<<"))
        return product(a, powers_of_two(b));
    if (g_str_equal(symbol, "**"))
        return (struct interval){0, fmaxl(1, 2 * powl(a.high, b.high))}; /* powl may round down */
    return EVERY_NUMBER;
}

struct interval interval_apply(const char *symbol, struct interval left, struct interval right)
{
    if (g_str_equal(symbol, "+"))
        return sum(left, right);
    if (g_str_equal(symbol, "-"))
        return sum(left, negation(right));
    if (g_str_equal(symbol, "*"))
        return product(left, right);
    if (g_str_equal(symbol, "/"))
        return quotient(left, right);
    return left.low >= 0 && right.low >= 0 ? apply_unsigned(symbol, left, right) : EVERY_NUMBER;
}
