#include "engines/description.h"

#include "testing.h"

static void assert_reworded(const char *description, const char *expected)
{
    g_autoptr(Source) source = source_from_text("src/A.sol", "", 0);
    g_autoptr(GPtrArray) sources = g_ptr_array_new();

    source->name = g_strdup("A.sol");
    g_ptr_array_add(sources, source);

    g_autofree char *reworded =
        description_reword(description, &(struct target){.sources = sources}, source);
    assert_string_equal(reworded, expected);
}

static void a_reentrancy_keeps_its_own_calls_and_writes(void **state G_GNUC_UNUSED)
{
    assert_reworded("Reentrancy in A.f() (A.sol#3-9):\n"
                    "\tExternal calls:\n"
                    "\t- pay() (A.sol#4)\n"
                    "\t\t- to.call() (B.sol#2)\n"
                    "\tState variables written after the call(s):\n"
                    "\t- settle() (A.sol#5)\n"
                    "\t\t- owed = 0 (A.sol#12)\n"
                    "\tA.owed (A.sol#2) can be used in cross function reentrancies:\n"
                    "\t- A.g(uint256) (A.sol#20-22)\n"
                    "\t- A.owed (A.sol#2)\n"
                    "\t- settle() (A.sol#5)\n"
                    "\t- paid = true (B.sol#6)\n",
                    "Reentrancy in A.f() (line 3):\n"
                    "  External calls:\n"
                    "  - pay() (line 4)\n"
                    "  State variables written after the call(s):\n"
                    "  - settle() (line 5)\n"
                    "  - paid = true (B.sol:6)");
}

static void long_lists_and_long_statements_are_cut(void **state G_GNUC_UNUSED)
{
    g_autofree char *code = g_strnfill(500, 'x');
    g_autofree char *whole = g_strdup_printf("Calls:\n\t- %s (A.sol#1)", code);
    g_autofree char *cut = g_strdup_printf("Calls:\n  - %.97s... (line 1)", code);

    assert_reworded(whole, cut);
    assert_reworded("Uses:\n\t- a\n\t- b\n\t- c\n\t- d\n\t- e\n\t- f\n\t- g\nEnd.",
                    "Uses:\n  - a\n  - b\n  - c\n  - d\n  - e\n  - and 2 more\nEnd.");
    assert_reworded("", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reentrancy_keeps_its_own_calls_and_writes),
        cmocka_unit_test(long_lists_and_long_statements_are_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
