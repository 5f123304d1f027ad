/* Integers are exact, and an interval holds every true result of its operands. The refuter's proofs
 * rest on both. */
#include "analysis/dataflow/interval.h"

#include "testing.h"

#include <glib.h>
#include <math.h>

enum { ROUNDS = 20000 };

__extension__ typedef __int128 wide;

/* Of any length up to 62 bits, so that results pass what a double or one limb holds. */
static gint64 random_number(GRand *random, bool is_signed)
{
    guint64 bits = (guint64)g_rand_int(random) << 32 | g_rand_int(random);
    gint64 number = (gint64)(bits >> g_rand_int_range(random, 2, 64));

    return is_signed && g_rand_boolean(random) ? -number : number;
}

static struct integer integer_from(wide number)
{
    const wide base = (wide)1 << 32;

    if (number > -base && number < base)
        return integer_of((double)number);
    return integer_add(integer_multiply(integer_from(number / base), integer_of((double)base)),
                       integer_from(number % base));
}

static struct interval around(GRand *random, gint64 number, bool is_signed)
{
    gint64 other = g_rand_boolean(random) ? number : random_number(random, is_signed);

    return (struct interval){integer_from(MIN(number, other)), integer_from(MAX(number, other))};
}

static wide calculate(enum op op, wide left, wide right)
{
    switch (op) {
    case OP_ADD:
        return left + right;
    case OP_SUB:
        return left - right;
    case OP_MUL:
        return left * right;
    case OP_DIV:
        return left / right;
    case OP_MOD:
        return left % right;
    case OP_BIT_AND:
        return left & right;
    case OP_SHL:
        return left << right;
    default:
        return left >> right;
    }
}

static void results_lie_in_the_interval(void **state G_GNUC_UNUSED)
{
    static const enum op ops[] = {OP_ADD, OP_SUB,     OP_MUL, OP_DIV,
                                  OP_MOD, OP_BIT_AND, OP_SHL, OP_SHR};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < ROUNDS; round++) {
        enum op op = ops[round % G_N_ELEMENTS(ops)];
        bool shifts = op == OP_SHL || op == OP_SHR, is_signed = !shifts && g_rand_boolean(random);
        gint64 left = random_number(random, is_signed);
        gint64 right = shifts ? g_rand_int_range(random, 0, 64) : random_number(random, is_signed);
        struct interval lefts = around(random, left, is_signed),
                        rights = around(random, right, is_signed);

        if (right != 0)
            assert_true(
                interval_within(interval_of_integer(integer_from(calculate(op, left, right))),
                                interval_apply(op, lefts, rights)));
    }
}

static bool fits(const char *result, const char *left, enum op op, const char *right)
{
    return interval_within(interval_apply(op, interval_of_type(left), interval_of_type(right)),
                           interval_of_type(result));
}

static void a_result_fits_only_a_type_that_is_wide_enough(void **state G_GNUC_UNUSED)
{
    assert_true(fits("uint256", "uint128", OP_MUL, "uint128"));
    assert_false(fits("uint256", "uint136", OP_MUL, "uint128"));
    assert_true(fits("uint256", "uint248", OP_ADD, "uint248"));
    assert_false(fits("uint256", "uint256", OP_ADD, "uint8"));
    assert_true(fits("int16", "uint8", OP_SUB, "uint8"));
    assert_false(fits("uint256", "uint8", OP_SUB, "uint8"));
    assert_false(fits("int128", "int128", OP_DIV, "int128"));
    assert_false(fits("uint256", "uint8", OP_EXP, "uint256"));
    assert_false(fits("uint256", "uint8", OP_ADD, "bytes32"));
}

static void one_unit_decides_at_the_edge_of_a_word(void **state G_GNUC_UNUSED)
{
    struct interval word = interval_of_type("uint256");
    struct interval almost = {word.low, integer_subtract(word.high, integer_of(1))};

    assert_true(interval_within(interval_apply(OP_ADD, almost, interval_between(0, 1)), word));
    assert_false(interval_within(interval_apply(OP_ADD, almost, interval_between(0, 2)), word));
}

/* NULL for what is no integer. */
static void assert_reads(const char *text, double unit, const char *expected)
{
    struct integer integer;
    g_autofree char *digits = integer_parse(text, unit, &integer) ? integer_text(integer) : NULL;

    assert_string_equal(digits ? digits : "none", expected ? expected : "none");
}

static void literals_are_read_exactly(void **state G_GNUC_UNUSED)
{
    assert_reads("1_000", 1, "1000");
    assert_reads("010", 1, "10");
    assert_reads("-7", 1, "-7");
    assert_reads("0xffffffffffffffffffffffffffffffff", 1,
                 "340282366920938463463374607431768211455");
    assert_reads("0xE1", 1, "225");
    assert_reads("1.000000000000000000001e36", 1, "1000000000000000000001000000000000000");
    assert_reads(".5", 1e18, "500000000000000000");
    assert_reads("2500e-2", 1, "25");
    assert_reads("0.5", 1, NULL);
    assert_reads("1e999999999999999999999", 1, NULL);
    assert_reads("1e-999999999999999999999", 1, NULL);
    assert_reads("", 1, NULL);
    assert_reads("word", 1, NULL);
}

static void what_is_too_long_becomes_an_infinity_of_its_sign(void **state G_GNUC_UNUSED)
{
    struct integer odd = integer_greatest("uint256"), even = integer_of(0x1p256);

    assert_false(integer_multiply(odd, odd).is_infinite);
    assert_int_equal(integer_compare_to(integer_power(integer_of(-2), odd), -INFINITY), 0);
    assert_int_equal(integer_compare_to(integer_power(integer_of(-2), even), INFINITY), 0);
    assert_int_equal(integer_compare_to(integer_power(integer_of(-1), odd), -1), 0);
    assert_int_equal(integer_compare_to(integer_shift_left(integer_of(0), odd), 0), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_lie_in_the_interval),
        cmocka_unit_test(a_result_fits_only_a_type_that_is_wide_enough),
        cmocka_unit_test(one_unit_decides_at_the_edge_of_a_word),
        cmocka_unit_test(literals_are_read_exactly),
        cmocka_unit_test(what_is_too_long_becomes_an_infinity_of_its_sign),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
