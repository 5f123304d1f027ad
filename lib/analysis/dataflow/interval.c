/* Interval arithmetic. */
#include "analysis/dataflow/interval.h"

#include "analysis/ast/type.h"

#include <glib.h>
#include <math.h>

#define INEXACT 0x1p64L

static const struct range EVERY_NUMBER = {-INFINITY, INFINITY};

struct range range_of_type(const char *type)
{
    int bits = type_bits(type);

    if (bits == 0)
        return EVERY_NUMBER;
    if (type_is_signed(type))
        return (struct range){-ldexpl(1, bits - 1), ldexpl(1, bits - 1) - 1};
    return (struct range){0, ldexpl(1, bits) - 1};
}

/* The model rounds long constants toward zero. */
struct range range_of_number(long double number)
{
    return (struct range){number, number < INEXACT ? number : nextafterl(number, INFINITY)};
}

bool range_within(struct range inner, struct range outer)
{
    return inner.low >= outer.low && inner.high <= outer.high;
}

struct range range_meet(struct range one, struct range other)
{
    return (struct range){fmaxl(one.low, other.low), fminl(one.high, other.high)};
}

struct range range_join(struct range one, struct range other)
{
    return (struct range){fminl(one.low, other.low), fmaxl(one.high, other.high)};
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

static struct range sum(struct range a, struct range b)
{
    return (struct range){-sum_up(-a.low, -b.low), sum_up(a.high, b.high)};
}

/* The least number of a signed type is reached, so its negation is too. */
static struct range negation(struct range range)
{
    return (struct range){-range.high, range_of_number(-range.low).high};
}

static struct range product(struct range a, struct range b)
{
    const long double lefts[] = {a.low, a.high}, rights[] = {b.low, b.high};
    struct range all = {INFINITY, -INFINITY};

    for (int i = 0; i < 4; i++) {
        long double left = lefts[i / 2], right = rights[i % 2];
        all = range_join(all, (struct range){-product_up(-left, right), product_up(left, right)});
    }
    return all;
}

static struct range quotient(struct range a, struct range b)
{
    if (b.low < 0)
        return product(a, (struct range){-1, 1});

    long double divisor = fmaxl(b.low, 1), high = floorl(fmaxl(a.high, 0) / divisor);
    if (high >= INEXACT && !is_power_of_two(divisor))
        high = nextafterl(high, INFINITY);
    return (struct range){fminl(a.low, 0), high};
}

static struct range powers_of_two(struct range exponent)
{
    return (struct range){ldexpl(1, (int)fminl(exponent.low, 512)),
                          range_of_number(ldexpl(1, (int)fminl(exponent.high, 512))).high};
}

static struct range apply_unsigned(const char *symbol, struct range a, struct range b)
{
    if (g_str_equal(symbol, "%"))
        return (struct range){0, fminl(a.high, fmaxl(b.high - 1, 0))};
    if (g_str_equal(symbol, "&"))
        return (struct range){0, fminl(a.high, b.high)};
    if (g_str_equal(symbol, ">>"))
        return quotient(a, powers_of_two(b));
    if (g_str_equal(symbol, "<<"))
        return product(a, powers_of_two(b));
    if (g_str_equal(symbol, "**"))
        return (struct range){0, fmaxl(1, 2 * powl(a.high, b.high))}; /* powl may round down */
    return EVERY_NUMBER;
}

struct range range_apply(const char *symbol, struct range left, struct range right)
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
