/* A range holds every true result of its operands. The refuter's proofs rest on that. */
#include "analysis/dataflow/interval.h"

#include "testing.h"

#include <glib.h>

enum { ROUNDS = 20000 };

__extension__ typedef __int128 exact;

/* Of any length up to 62 bits, so that results pass 2^64, where long double starts to round. */
static gint64 random_number(GRand *random, bool is_signed)
{
    guint64 bits = (guint64)g_rand_int(random) << 32 | g_rand_int(random);
    gint64 number = (gint64)(bits >> g_rand_int_range(random, 2, 64));

    return is_signed && g_rand_boolean(random) ? -number : number;
}

static struct interval around(GRand *random, gint64 number, bool is_signed)
{
    gint64 other = g_rand_boolean(random) ? number : random_number(random, is_signed);

    return (struct interval){MIN(number, other), MAX(number, other)};
}

static exact calculate(const char *symbol, exact left, exact right)
{
    switch (*symbol) {
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    case '/':
        return left / right;
    case '%':
        return left % right;
    case '&':
        return left & right;
    case '<':
        return left << right;
    default:
        return left >> right;
    }
}

static void assert_holds(struct interval interval, exact result)
{
    const long double beyond = 0x1p126L;

    assert_true(interval.low < -beyond || (interval.low < beyond && (exact)interval.low <= result));
    assert_true(interval.high > beyond ||
                (interval.high > -beyond && (exact)interval.high >= result));
}

static void results_lie_in_the_range(void **state G_GNUC_UNUSED)
{
    static const char *const symbols[] = {"+", "-", "*", "/", "%", "&", "<<", ">>"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < ROUNDS; round++) {
        const char *symbol = symbols[round % G_N_ELEMENTS(symbols)];
        bool shifts = symbol[1], is_signed = !shifts && g_rand_boolean(random);
        gint64 left = random_number(random, is_signed);
        gint64 right = shifts ? g_rand_int_range(random, 0, 64) : random_number(random, is_signed);

        if (right != 0)
            assert_holds(interval_apply(symbol, around(random, left, is_signed),
                                        around(random, right, is_signed)),
                         calculate(symbol, left, right));
    }
}

static bool fits(const char *result, const char *left, const char *symbol, const char *right)
{
    return interval_within(interval_apply(symbol, interval_of_type(left), interval_of_type(right)),
                           interval_of_type(result));
}

static void a_result_fits_only_a_type_that_is_wide_enough(void **state G_GNUC_UNUSED)
{
    assert_true(fits("uint256", "uint128", "*", "uint128"));
    assert_false(fits("uint256", "uint136", "*", "uint128"));
    assert_true(fits("uint256", "uint248", "+", "uint248"));
    assert_false(fits("uint256", "uint256", "+", "uint8"));
    assert_true(fits("int16", "uint8", "-", "uint8"));
    assert_false(fits("uint256", "uint8", "-", "uint8"));
    assert_false(fits("int128", "int128", "/", "int128"));
    assert_false(
        interval_within(interval_apply("-", interval_of_number(0), interval_of_type("int256")),
                        interval_of_type("int256")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_lie_in_the_range),
        cmocka_unit_test(a_result_fits_only_a_type_that_is_wide_enough),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
