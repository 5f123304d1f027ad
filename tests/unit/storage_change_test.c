/* Random edits of a contract's variables, judged by what they do to the bytes of each. */
#include "review/storage_change.h"

#include "compiled.h"

enum { PAIRS = 150 };

static char *new_variable(GRand *random, unsigned *count)
{
    static const char *const types[] = {
        "bool",    "uint8",   "uint64", "int64",      "uint128",  "uint256",
        "address", "bytes32", "string", "uint256[3]", "uint64[]", "mapping(address => bool)"};

    return g_strdup_printf("%s v%u;", types[g_rand_int_range(random, 0, G_N_ELEMENTS(types))],
                           ++*count);
}

static void append_contract(GString *code, const char *name, int number, GPtrArray *variables)
{
    g_string_append_printf(code, "contract %s%d {", name, number);
    FOR_EACH (const char, variable, variables)
        g_string_append(code, variable);
    g_string_append(code, "}\n");
}

/* Each pair differs by one insertion, removal, move or change of type. */
static GString *random_pairs(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1967);
    GString *code = g_string_new("pragma solidity ^0.8.20;\n");
    unsigned count = 0;

    for (int pair = 0; pair < PAIRS; pair++) {
        g_autoptr(GPtrArray) variables = g_ptr_array_new_with_free_func(g_free);
        int length = g_rand_int_range(random, 2, 7), at = g_rand_int_range(random, 0, length);

        for (int i = 0; i < length; i++)
            g_ptr_array_add(variables, new_variable(random, &count));
        append_contract(code, "Earlier", pair, variables);
        if (pair % 4 == 0)
            g_ptr_array_insert(variables, at + 1, new_variable(random, &count));
        else if (pair % 4 == 1)
            g_ptr_array_remove_index(variables, at);
        else if (pair % 4 == 2)
            g_ptr_array_add(variables, g_ptr_array_steal_index(variables, at));
        else {
            unsigned same = count - length + at;

            g_ptr_array_remove_index(variables, at);
            g_ptr_array_insert(variables, at, new_variable(random, &same));
        }
        append_contract(code, "Later", pair, variables);
    }
    return code;
}

static bool is_disturbed(const struct storage_item *old, const struct storage_layout *later)
{
    FOR_EACH (const struct storage_item, new, later->items)
        if (g_str_equal(new->variable->name, old->variable->name))
            return integer_compare(new->slot, old->slot) != 0 || new->offset != old->offset ||
                   !g_str_equal(new->type->label, old->type->label);
    return false;
}

static void every_disturbed_variable_is_counted_once(void **state)
{
    (void)state;
    g_autoptr(GString) code = random_pairs();
    g_auto(Compiled) compiled = compile(code->str);
    const struct ast *ast = compiled.program->ast;
    int harmless = 0;

    for (size_t pair = 0; pair < PAIRS; pair++) {
        g_autoptr(StorageLayout) earlier = storage_layout_new(ast, ast->contracts->pdata[2 * pair]);
        g_autoptr(StorageLayout) later =
            storage_layout_new(ast, ast->contracts->pdata[2 * pair + 1]);
        g_autoptr(GArray) changes = storage_changes(earlier, later);
        g_autoptr(GArray) none = storage_changes(later, later);
        unsigned disturbed = 0;

        FOR_EACH (const struct storage_item, old, earlier->items)
            disturbed += is_disturbed(old, later);
        assert_int_equal(none->len, 0);
        assert_int_equal(changes->len, disturbed > 0);
        if (disturbed)
            assert_int_equal(g_array_index(changes, struct storage_change, 0).followers,
                             disturbed - 1);
        harmless += !disturbed;
    }
    assert_in_range(harmless, PAIRS / 10, PAIRS / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_disturbed_variable_is_counted_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
