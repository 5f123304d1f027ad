/* The code on its way to the model, and the model's quotes on their way back. */
#include "llm/prompt/listing.h"
#include "llm/prompt/tokens.h"
#include "llm/reply/ground.h"
#include "sys/list.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const char vault[] = "contract Vault {\n"
                            "    function enter(uint amount) public {\n"
                            "        require(amount > 0, \"zero\");\n"
                            "        held[msg.sender] += amount;\n"
                            "    }\n"
                            "    function leave(uint amount) public {\n"
                            "        require(amount > 0, \"zero\");\n"
                            "        // selfdestruct(owner);\n"
                            "        token.transfer(\n"
                            "            msg.sender, /* 全部 */ amount\n"
                            "        );\n"
                            "        held[msg.sender] -= amount;\n"
                            "    }\n"
                            "}\n";

static void add_source(GPtrArray *sources, const char *name, const char *text, bool audited)
{
    struct source *source = source_from_text(name, text, strlen(text));

    source->name = g_strdup(name);
    source->audited = audited;
    g_ptr_array_add(sources, source);
}

static GPtrArray *sources_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
}

static void quotes_are_found_as_models_give_them(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *quote, *function;
        int said, line, end_line; /* line 0: it does not exist */
    } cases[] = {
        {"held[msg.sender]-=amount", "", 1, 12, 12},
        {"token.transfer(msg.sender, amount);", "", 99, 9, 11},
        {"```solidity\n12|     held[msg.sender] -= amount; // late\n```", "", 0, 12, 12},
        {"require(amount > 0, '...');", "", 6, 7, 7},
        {"require(amount > 0, \"zero\");", "Vault.enter(uint256)", 7, 3, 3},
        {"require(amount > 0, \"zero\");\nheld[msg.sender] -= amount;", "", 3, 7, 12},
        {"token.transfer(...); … held[msg.sender] -= amount;", "", 0, 9, 12},
        {"function leave(uint amount) public { ... }", "", 0, 6, 6},
        {"require(amount > 0, \"a... b\"); // so... what", "leave", 0, 7, 7},
        {"token.transfer(\n  msg.sender,\n  amount\n)", "", 0, 9, 11},
        {"require(amount > 0, \"zero\")\nheld[msg.sender] += amount", "", 0, 3, 4},
        {"token.transfer(\n  amount\n)", "leave", 9},
        {"", "leave", 9, 9, 9},
        {"", "leave", 3, 6, 6},
        {"", "", 4, 4, 4},
        {"", "", 400},
        {"", "drain", 4},
        {"selfdestruct(owner);", "leave", 8},
        {"held[msg.sender] -= amount;\nburn(amount);", "leave", 12},
        {"held[msg.sender] = amount;", "enter", 4},
        {"eld[msg.sender]", "enter", 4},
        {"}", "enter", 5},
    };
    g_autoptr(GPtrArray) sources = sources_new();
    add_source(sources, "src/Vault.sol", vault, true);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct stated_location said = {"Vault.sol", cases[i].function, cases[i].quote,
                                       cases[i].said};
        struct place place = ground(&(struct target){.sources = sources}, &said);

        if (place.exists ? place.line != cases[i].line || place.end_line != cases[i].end_line
                         : cases[i].line != 0)
            fail_msg("case %zu: %d at %d-%d", i, place.exists, place.line, place.end_line);
        assert_in_range(place.line, 1, 14);
    }
}

static void the_named_file_wins_and_then_an_audited_one(void **state G_GNUC_UNUSED)
{
    g_autoptr(GPtrArray) sources = sources_new();
    add_source(sources, "lib/Base.sol", vault, false);
    add_source(sources, "v1/Vault.sol", vault, true);
    add_source(sources, "v2/Vault.sol", vault, true);

    const char *const files[] = {"Base.sol", "Unknown.sol", "v2/Vault.sol"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        struct stated_location said = {files[i], "", "token.transfer(", 9};
        assert_ptr_equal(ground(&(struct target){.sources = sources}, &said).source,
                         sources->pdata[i]);
    }
}

/* Layouts good and bad: long comments, shared lines, free functions, no final newline. */
static char *random_code(GRand *random)
{
    GString *code = g_string_new("pragma solidity ^0.8.0;\nfunction free() { free(); }\n");

    for (int contract = g_rand_int_range(random, 1, 5); contract; contract--) {
        g_string_append_printf(code, "contract C%d is C%d {\n", contract, contract + 1);
        for (int function = g_rand_int_range(random, 0, 12); function; function--) {
            for (int i = g_rand_int_range(random, 0, 8) ? 1 : 60; i; i--)
                g_string_append(code, "/// 注释 {\n");
            g_string_append_printf(code, "uint v%d; function f%d() public {\n", function, function);
            for (int i = g_rand_int_range(random, 0, 25); i; i--)
                g_string_append_printf(code, "    f%d();\n", i);
            g_string_append(code, g_rand_int_range(random, 0, 6) ? "}\n" : "} ");
        }
        g_string_append(code, g_rand_boolean(random) ? "}\n\n" : "}");
    }
    return g_string_free(code, false);
}

static void check_line(const struct listing *listing, const struct source *source, int line)
{
    const struct part *part = listing_part_at(listing, source, line);
    const struct span *function = source_function_at(source, line);
    bool oversized = false;

    FOR_EACH (const struct piece, piece, listing->oversized)
        oversized |= piece->source == source && piece->line <= line && line <= piece->end_line;
    assert_true(oversized == !part);
    if (function)
        assert_ptr_equal(part, listing_part_at(listing, source, function->line));

    g_autofree char *text = source_line(source, line);
    g_autofree char *numbered = g_strdup_printf("\n%d| %s\n", line, text);
    assert_true(!part || strstr(part->text, numbered));
}

static void every_line_is_shown_or_named_and_no_function_is_cut(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int split = 0, oversized = 0;

    for (int round = 0; round < 60; round++) {
        g_autoptr(GPtrArray) sources = sources_new();
        for (int i = 0; i < 3; i++) {
            g_autofree char *name = g_strdup_printf("%d.sol", i), *code = random_code(random);
            add_source(sources, name, code, i != 1);
        }
        int room = 300 << g_rand_int_range(random, 0, 7);
        g_autoptr(Pieces) pieces = pieces_of(&(struct target){.sources = sources});
        g_autoptr(Listing) listing = listing_new(pieces, "It keeps the books.\n", room);

        FOR_EACH (const struct part, part, listing->parts)
            assert_in_range(tokens_in(part->text), 1, room);
        FOR_EACH (const struct source, source, sources)
            for (int line = 1; source->audited && line <= source_line_count(source); line++)
                check_line(listing, source, line);
        split += listing->parts->len > 1;
        oversized += listing->oversized->len > 0;
    }
    assert_in_range(split, 20, 59);
    assert_in_range(oversized, 1, 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quotes_are_found_as_models_give_them),
        cmocka_unit_test(the_named_file_wins_and_then_an_audited_one),
        cmocka_unit_test(every_line_is_shown_or_named_and_no_function_is_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
