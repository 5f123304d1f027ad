/* Tokens, outlines and repairs by example; that layout changes no outline, as a property. */
#include "solidity/source.h"
#include "solidity/token.h"
#include "sys/list.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

enum { ROUNDS = 200 };

static const char SAMPLE[] =
    "pragma solidity >=0.4.0; import {A as B} from './a.sol'; import \"b.sol\" as C;\n"
    "function free(uint[2][] memory list, L.S storage s) pure {}\n"
    "abstract contract A is B(S({x: 1})) {\n"
    "  struct S { function (uint) external f; } string t = \"} function no() {\";\n"
    "  function (uint) external handler;\n"
    "  constructor(address payable owner) m(S({x: 1})) {\n"
    "    assembly { function inner() {} } }\n"
    "  modifier m { _; }\n"
    "  function f(uint) public virtual;\n"
    "  function f(mapping(address who => int) storage m) internal {}\n"
    "  function () payable {} receive() external payable {}\n"
    "}\n"
    "interface I { function g(bytes calldata) external; }";

static const char OUTLINE[] =
    ">=0.4.0 ./a.sol b.sol free(uint256[2][],L.S):2-2 A:3-12 A.constructor(address):6-7 A.m():8-8 "
    "A.f(uint256):9-9 A.f(mapping(address=>int256)):10-10 A.fallback():11-11 A.receive():11-11 "
    "I:13-13 I.g(bytes):13-13";

static struct source *source_of(const char *text)
{
    return source_from_text("A.sol", text, strlen(text));
}

static void assert_outline(const struct source *source, const char *expected)
{
    g_autofree char *versions = range_print(source->versions);
    g_autoptr(GString) found = g_string_new(versions);
    FOR_EACH (const struct import_path, import, source->import_paths)
        g_string_append_printf(found, " %s", import->path);
    FOR_EACH (const struct span, span, source->spans)
        g_string_append_printf(found, " %s%s%s:%d-%d", span->contract ? span->contract->name : "",
                               span->contract ? "." : "", span->signature, span->line,
                               span->end_line);
    assert_string_equal(found->str, expected);
}

static void assert_tokens(const char *text, const char *expected)
{
    g_autoptr(GString) found = g_string_new(NULL);
    struct scanner scanner = scanner_on(text, strlen(text));
    for (struct token token; (token = scan_token(&scanner)).kind != TOKEN_END;)
        g_string_append_printf(found, "%c<%.*s>", "?wnscy"[token.kind], (int)token.length,
                               token.start);
    assert_string_equal(found->str, expected);
}

static void comments_and_strings_hide_each_other(void **state G_GNUC_UNUSED)
{
    assert_tokens("a$ >=1.5e3;", "w<a$>y<>>y<=>n<1.5e3>y<;>");
    assert_tokens("'//\\'' /*\"*/ x", "s<'//\\''>c</*\"*/>w<x>");
    assert_tokens("// a\rb /*/ c", "c<// a>w<b>c</*/ c>");
    assert_tokens("\"open\né", "s<\"open>y<é>");
}

static void the_outline_has_every_kind_of_function(void **state G_GNUC_UNUSED)
{
    g_autoptr(Source) source = source_of(SAMPLE);
    assert_outline(source, OUTLINE);
    assert_string_equal(source_function_at(source, 7)->name, "constructor");
    assert_string_equal(source_function_at(source, 11)->name, "fallback");
    assert_null(source_function_at(source, 5));
    assert_string_equal(source_contract_at(source, 5)->name, "A");
    assert_null(source_contract_at(source, 2));
    assert_null(source_line(source, 14));
}

static void pragmas_combine_and_comments_do_not_count(void **state G_GNUC_UNUSED)
{
    g_autoptr(Source) source =
        source_of("// pragma solidity 0.4.0;\npragma solidity >=0.6 /**/ <0.9;"
                  "pragma abicoder v2; pragma solidity ^0.7.1;");
    assert_outline(source, ">=0.7.1 <0.8.0");
    assert_int_equal(source->pragma_line, 2);
}

static void assert_repair(const char *text, const char *expected)
{
    g_autoptr(Source) source = source_of(text);
    assert_string_equal(source->text, expected);
}

static void repairs_touch_only_what_solc_rejects(void **state G_GNUC_UNUSED)
{
    assert_repair("\uFEFFa\r\nb\r\r\nc\rd", "a\nb\nc\rd");
    assert_repair("a\rb\r\rc\r\n", "a\nb\n\nc\n");
    assert_repair("a\rb\nc\r\nd\re\n", "a\nb\nc\nd\ne\n");
    assert_repair("a\u00A0'\u00A0' //\u00A0\xE9", "a  '\u00A0' //\u00A0\uFFFD");
    assert_repair("// SPDX-License-Identifier: MIT\n/* SPDX-License-Identifier: MIT */",
                  "// SPDX-License-Identifier: MIT\n/* SPDX-License-Identifier  MIT */");
    assert_repair("pragma abicoder v2; pragma\nabicoder v2; 'pragma abicoder v2;'",
                  "pragma abicoder v2;       \n             'pragma abicoder v2;'");
}

static void redirected_imports_move_no_line(void **state G_GNUC_UNUSED)
{
    g_autoptr(Source) source = source_of("import 'a\\\nb';\nimport '\\x63';\ncontract A {}");
    assert_outline(source, "* ab c A:4-4");
    source_redirect_imports(source, (const char *[]){"./\"é.sol", NULL});
    assert_outline(source, "* ./\"é.sol c A:4-4");
}

static void a_column_is_the_files_own_after_a_redirection(void **state G_GNUC_UNUSED)
{
    g_autoptr(Source) source = source_of("\nimport 'a'; contract A {}");
    source_redirect_imports(source, (const char *[]){"../lib/a.sol"});
    assert_int_equal(source_column_at(source, source_contract_at(source, 2)->start), 13);
}

static void a_contract_lists_its_bases(void **state G_GNUC_UNUSED)
{
    g_autoptr(Source) source = source_of("abstract contract A is B(x, y), M.C, D layout at 1 {}");
    const struct span *contract = source_contract_at(source, 1);
    assert_true(contract->is_abstract);
    assert_int_equal(contract->bases->len, 3);
    for (guint i = 0; i < 3; i++)
        assert_string_equal(contract->bases->pdata[i], ((char[]){(char)('B' + i), 0}));
}

static GString *respaced(GRand *random, const char *line_end)
{
    static const char *const gaps[] = {" ", "\t", "\u00A0", "/* } 合约 \" */", " /** function */ "};
    GString *text = g_string_new(g_rand_boolean(random) ? "\uFEFF" : "");
    struct scanner scanner = scanner_on(SAMPLE, strlen(SAMPLE));
    for (const char *at = SAMPLE; scan_token(&scanner).kind != TOKEN_END; at = scanner.at) {
        for (; g_ascii_isspace(*at); at++) {
            if (*at == '\n' && g_rand_boolean(random))
                g_string_append(text, "// contract ' {");
            g_string_append(text,
                            *at == '\n' ? line_end : gaps[g_rand_int(random) % G_N_ELEMENTS(gaps)]);
        }
        g_string_append_len(text, at, scanner.at - at);
    }
    return text;
}

static void the_way_of_saving_changes_no_outline(void **state G_GNUC_UNUSED)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GString) text = respaced(random, line_ends[round % 3]);
        size_t length;
        g_autofree char *bytes =
            g_convert(text->str, -1, round % 2 ? "UTF-16" : "UTF-8", "UTF-8", NULL, &length, NULL);
        g_autoptr(Source) source = source_from_text("A.sol", bytes, length);
        assert_outline(source, OUTLINE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comments_and_strings_hide_each_other),
        cmocka_unit_test(the_outline_has_every_kind_of_function),
        cmocka_unit_test(pragmas_combine_and_comments_do_not_count),
        cmocka_unit_test(repairs_touch_only_what_solc_rejects),
        cmocka_unit_test(redirected_imports_move_no_line),
        cmocka_unit_test(a_column_is_the_files_own_after_a_redirection),
        cmocka_unit_test(a_contract_lists_its_bases),
        cmocka_unit_test(the_way_of_saving_changes_no_outline),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
