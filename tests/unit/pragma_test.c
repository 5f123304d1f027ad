/* Version ranges by example, and their algebra as properties. */
#include "solidity/pragma.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

enum { ROUNDS = 500, SPREAD = 4 };

static void assert_range(const char *text, const char *expected)
{
    g_autoptr(Range) range = range_parse(text);
    assert_non_null(range);
    g_autofree char *printed = range_print(range);
    assert_string_equal(printed, expected);
}

static void ranges_mean_what_they_do_to_solc(void **state G_GNUC_UNUSED)
{
    assert_range("0.8.20", "0.8.20");
    assert_range("=0.7.6", "0.7.6");
    assert_range("^0.4.24", ">=0.4.24 <0.5.0");
    assert_range("^0.0.3", ">=0.0.3 <0.1.0");
    assert_range("^0", "<1.0.0");
    assert_range("^1.2.3", ">=1.2.3 <2.0.0");
    assert_range("~0.8", ">=0.8.0 <0.9.0");
    assert_range("0.8", ">=0.8.0 <0.9.0");
    assert_range("0.8.x", ">=0.8.0 <0.9.0");
    assert_range(">0.7", ">=0.8.0");
    assert_range("<=0.7", "<0.8.0");
    assert_range(">0.4.99<0.6.0", ">=0.4.100 <0.6.0");
    assert_range("0.6.2 - 0.7", ">=0.6.2 <0.8.0");
    assert_range("^0.8.0 || 0.4.11 || ^0.7.0", "0.4.11 || >=0.7.0 <0.9.0");
    assert_range("^ 0.4 .24", ">=0.4.24 <0.5.0");
    assert_range("\"0.8.20\"", "0.8.20");
    assert_range("*", "*");
    assert_range(">0.8.0 <0.8.1", "<0.0.0");
}

static void nonsense_is_neither_a_range_nor_a_version(void **state G_GNUC_UNUSED)
{
    const char *const ranges[] = {"", "^", "0.8.", "0.8.0 ||", "0.8.0 | 1", "new", "99999999999"};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        assert_null(range_parse(ranges[i]));
    const char *const versions[] = {"",       "0.8",        "^0.8.0", "0.8.x",
                                    "./solc", "0.8.1/../x", "0.8.1.2"};
    for (size_t i = 0; i < G_N_ELEMENTS(versions); i++)
        assert_int_equal(version_parse(versions[i]), NO_VERSION);
    assert_int_equal(version_parse("v0.8.20+commit.a1b79de6"), VERSION(0, 8, 20));
}

static struct range *random_range(GRand *random)
{
    static const char *const signs[] = {"", "^", "~", ">", ">=", "<", "<="};
    g_autoptr(GString) text = g_string_new(NULL);
    for (int parts = g_rand_int_range(random, 1, 5); parts > 0; parts--) {
        if (text->len)
            g_string_append(text, g_rand_boolean(random) ? " " : " || ");
        g_string_append_printf(text, "%s0.%d", signs[g_rand_int(random) % G_N_ELEMENTS(signs)],
                               g_rand_int_range(random, 0, SPREAD));
        if (g_rand_boolean(random))
            g_string_append_printf(text, ".%d", g_rand_int_range(random, 0, SPREAD));
    }
    return range_parse(text->str);
}

static void narrowing_intersects_and_survives_printing(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(Range) a = random_range(random);
        g_autoptr(Range) b = random_range(random);
        g_autoptr(Range) both = range_any();
        range_narrow(both, a);
        range_narrow(both, b);
        g_autofree char *printed = range_print(both);
        g_autoptr(Range) reread = range_parse(printed);

        gint64 lowest = NO_VERSION;
        for (int i = (SPREAD + 1) * (SPREAD + 1); i-- > 0;) {
            gint64 version = VERSION(0, i / (SPREAD + 1), i % (SPREAD + 1));
            bool is_allowed = range_allows(a, version) && range_allows(b, version);
            assert_int_equal(range_allows(both, version), is_allowed);
            assert_int_equal(range_allows(reread, version), is_allowed);
            lowest = is_allowed ? version : lowest;
        }
        assert_int_equal(range_lowest(both), lowest);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_mean_what_they_do_to_solc),
        cmocka_unit_test(nonsense_is_neither_a_range_nor_a_version),
        cmocka_unit_test(narrowing_intersects_and_survives_printing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
