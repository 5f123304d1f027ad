/* Words, shapes and passages by example; encodings and incremental indexing as properties. */
#include "rag/document.h"
#include "rag/knowledge.h"
#include "rag/shapes.h"
#include "rag/words.h"
#include "sys/cleanup.h"
#include "sys/list.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <unistd.h>

#include <cmocka.h>

static const char *const vocabulary[] = {"zebra", "quartz", "walnut", "ember", "fjord", "café"};

static const char *any_word(GRand *random)
{
    return vocabulary[g_rand_int_range(random, 0, G_N_ELEMENTS(vocabulary))];
}

static void assert_words(const char *text, const char *expected)
{
    g_autofree char *words = words_of(text);
    assert_string_equal(words, expected);
}

static void splits_identifiers(void **state G_GNUC_UNUSED)
{
    assert_words("feed.latestRoundData()", "feed latest round data latestrounddata ");
    assert_words("safeETHTransfer2", "safe eth transfer 2 safeethtransfer2 ");
    assert_words("__MAX_FEE__ _mint _ $", "max fee maxfee mint ");
    assert_words("1e18 0xdeadBEEF", "1e18 0xdeadbeef ");
    assert_words("ÉTÉ 重入attack", "été 重 入 attack ");
    assert_words("\"a\" OR b* NEAR(c:d)", "a or b near c d ");
    g_autofree char *cues = words_of_cues("[tx.origin, flash loan, open_function]");
    assert_string_equal(cues, "txorigin flashloan openfunction");
}

static void every_naming_style_gives_the_same_words(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 200; round++) {
        g_autoptr(GString) snake = g_string_new(NULL);
        g_autoptr(GString) camel = g_string_new(NULL);
        for (int parts = g_rand_int_range(random, 1, 6); parts > 0; parts--) {
            const char *word = any_word(random);
            g_string_append_printf(snake, "_%s", word);
            g_string_append_printf(camel, "%c%s", g_ascii_toupper(*word), word + 1);
        }
        g_autofree char *shouted = g_utf8_strup(snake->str, -1);
        g_autofree char *expected = words_of(snake->str);
        assert_words(camel->str, expected);
        assert_words(shouted, expected);
    }
}

static bool has_shape(const char *text, const char *shape, bool wraps)
{
    g_autofree char *code = code_compact(text, strlen(text));
    g_autoptr(GPtrArray) shapes = shapes_in(code, wraps);
    return g_ptr_array_find_with_equal_func(shapes, shape, g_str_equal, NULL);
}

static void tells_shapes_from_their_lookalikes(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *shape, *with, *without;
    } cases[] = {
        {"external_call", "pool.exit(1);", "x = a.add(b); // pool.exit(1);"},
        {"external_call", "_sendEther(to);", "emit Transfer(_msgSender(), payable(to));"},
        {"write_after_call", "to.call{value: 1}(''); owed[to] = 0;", "owed[to] = 0; to.call('');"},
        {"write_after_call", "t.pay(); _burn(a);", "function f() nonReentrant { t.pay(); n++; }"},
        {"low_level_call", "a.delegatecall(d);", "a.callback(\"a.call()\");"},
        {"ignored_call", "if (x) { users[i].to.send(1); }", "require(to.send(1)); ok = a.call();"},
        {"ignored_token_result", "IERC20(t).transfer(f(a), b);", "to.transfer(f(a, b));"},
        {"sends_ether", "to.transfer(f(a, b));", "token.transfer(a, b);"},
        {"pays_caller", "payable(msg.sender).transfer(1);", "to.transfer(1);"},
        {"call_in_loop", "for (;;) { a.pay(); }", "a.pay(); for (;;) {}"},
        {"loop_over_array", "while (i < list.length) {}", "for (; i < 3;) { list.length; }"},
        {"any_loop", "while (x) {}", "meanwhile(x);"},
        {"open_function", "function f() public {}", "function f() public onlyOwner {}"},
        {"open_function", "function () {}", "function f() internal {}"},
        {"guarded_function", "require(owner == msg.sender);", "owner = msg.sender;"},
        {"stores_caller", "owner = msg.sender;", "return owner == msg.sender;"},
        {"adds_or_subtracts", "a[i] - 1;", "i++; x = -1;"},
        {"multiplies", "a * b;", "/* a */"},
        {"divides", "a / b;", "a; // b"},
        {"divides_then_multiplies", "a / b * c;", "a * c / 10 ** b;"},
        {"takes_remainder", "a % b;", "'5%';"},
        {"narrowing_cast", "uint96(a);", "uint256(uint160(a));"},
        {"sign_cast", "int256(a);", "uint256(a);"},
        {"reads_time", "now > end;", "known > end;"},
        {"hashes_block_data", "keccak256(abi.encode(block.number));", "sha3(a); block.number;"},
        {"reads_own_balance", "address(this).balance;", "user.balance;"},
        {"compares_balance", "t.balanceOf(f(a)) == 1;", "t.balanceOf(a) >= 1;"},
        {"zero_argument", "r.swap(a, 0, b);", "r.swap(a, 10, b);"},
        {"address_parameter", "function f(address a) {}", "function f(address a) { address(0); }"},
        {"unset_local", "function f() { uint a; }", "contract C { uint a; }"},
        {"inherits", "contract A is B {}", "contract A {}"},
        {"floating_pragma", "pragma solidity ^0.8.0;", "pragma solidity 0.8.0;"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        if (!has_shape(cases[i].with, cases[i].shape, true))
            fail_msg("no %s in %s", cases[i].shape, cases[i].with);
        if (has_shape(cases[i].without, cases[i].shape, true))
            fail_msg("%s in %s", cases[i].shape, cases[i].without);
    }
    assert_false(has_shape("a + b;", "adds_or_subtracts", false));
}

static char *outline(const char *bytes, size_t length)
{
    g_autoptr(GPtrArray) passages = document_passages("in/a.md", bytes, length);
    if (!passages)
        return g_strdup("not text");
    GString *all = g_string_new(NULL);
    FOR_EACH (const struct passage, passage, passages)
        g_string_append_printf(all, "[%d|%s|%s|%s]", passage->line, passage->type, passage->title,
                               passage->text);
    return g_string_free(all, FALSE);
}

static void assert_outline(const char *text, const char *expected)
{
    g_autofree char *found = outline(text, strlen(text));
    assert_string_equal(found, expected);
}

static void splits_reports_into_findings(void **state G_GNUC_UNUSED)
{
    assert_outline("", "");
    assert_outline("Only words.", "[1||a.md|Only words.]");
    assert_outline("# Only a title\n", "[1||Only a title|]");
    assert_outline("# Audit\n\n## H-1 One\nx\n### Proof of Concept:\ny\n## H-2 Two\nz\n",
                   "[1||H-1 One|x\n### Proof of Concept:\ny][7||H-2 Two|z]");
    assert_outline("One\n===\nx\n\n---\n\nTwo\n---\ny", "[1||One|x\n\n---][7||Two|y]");
    assert_outline("# One\n```sh\n# comment\n~~~\n```\n#tag\n# Two\nx",
                   "[1||One|```sh\n# comment\n~~~\n```\n#tag][7||Two|x]");
    assert_outline("---\nTitle: \"A: b\"\ntype: dos\n---\nx", "[1|dos|A: b|x]");
    assert_outline("---\n\nNo front matter\n\n---\n", "[1||a.md|---\n\nNo front matter\n\n---]");
    assert_outline("A dash \xe2\x80\x94 and damage \xff", "[1||a.md|A dash — and damage \uFFFD]");
    assert_outline("重入 and damage \xff", "[1||a.md|重入 and damage \uFFFD]");
    assert_outline("![](data:image/png;base64,iVB+/==) and (;base64,AA)",
                   "[1||a.md|![](data:image/png;) and (;)]");
    g_autofree char *binary = outline("PK\0\3", 4);
    assert_string_equal(binary, "not text");
}

static GString *random_report(GRand *random, int most_lines)
{
    static const char *const starts[] = {"# ", "## ", "", "", "", "- ", "```\n", "\n"};
    GString *report = g_string_new(NULL);
    for (int lines = g_rand_int_range(random, 1, most_lines); lines > 0; lines--) {
        g_string_append(report, starts[g_rand_int_range(random, 0, G_N_ELEMENTS(starts))]);
        g_string_append_printf(report, "%s ", any_word(random));
        g_string_append_printf(report, "%s\n", any_word(random));
    }
    return report;
}

static void the_way_a_report_is_saved_changes_nothing(void **state G_GNUC_UNUSED)
{
    static const char *const ways[][3] = {
        {"UTF-8", "\uFEFF", "\r\n"},  {"UTF-8", "", "\r"},    {"UTF-16LE", "\uFEFF", "\r\n"},
        {"UTF-16BE", "\uFEFF", "\n"}, {"CP1252", "", "\r\n"},
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t round = 0; round < 200; round++) {
        const char *const *way = ways[round % G_N_ELEMENTS(ways)];
        g_autoptr(GString) report = random_report(random, 30);
        g_autofree char *expected = outline(report->str, report->len);

        g_string_replace(g_string_prepend(report, way[1]), "\n", way[2], 0);
        gsize length = 0;
        g_autofree char *saved = g_convert(report->str, -1, way[0], "UTF-8", NULL, &length, NULL);
        g_autofree char *found = outline(saved, length);
        assert_string_equal(found, expected);
    }
}

static void a_long_section_is_split_and_nothing_is_lost(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) report = g_string_new(NULL);
    for (int i = 0; i < 3000; i++)
        g_string_append_printf(report, "line %d\n", i);
    for (int is_one_line = 0; is_one_line <= 1; is_one_line++) {
        g_autoptr(GPtrArray) passages = document_passages("a.md", report->str, report->len);
        g_autoptr(GString) joined = g_string_new(NULL);
        FOR_EACH (const struct passage, passage, passages)
            g_string_append_printf(joined, "%s\n", passage->text);
        assert_true(is_one_line ? passages->len == 1 : passages->len > 2);
        assert_string_equal(joined->str, report->str);
        g_strdelimit(report->str, "\n", ' ')[report->len - 1] = '\n';
    }
}

static char *search(char *folder, const char *cache, const char *text)
{
    g_setenv("AUDITAI_CACHE", cache, TRUE);
    g_autoptr(Knowledge) knowledge = knowledge_open((char *[]){folder, NULL});
    GString *lines = g_string_new(NULL);
    g_autoptr(cJSON) status = knowledge_for_text(knowledge, text, 100, lines);
    assert_int_equal(status_state(status), STATE_OK);
    return g_string_free(lines, FALSE);
}

static void an_updated_index_answers_as_a_new_one_does(void **state G_GNUC_UNUSED)
{
    g_autofree char *folder = scratch_folder(NULL);
    g_autofree char *warm = scratch_folder(NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    int answers = 0;
    for (int round = 0; round < 25; round++) {
        for (int changes = g_rand_int_range(random, 1, 4); changes > 0; changes--) {
            g_autofree char *path = g_strdup_printf("%s/%s.md", folder, any_word(random));
            g_autoptr(GString) report = random_report(random, 12);
            if (round > 0 && g_rand_int_range(random, 0, 4) == 0)
                unlink(path);
            else
                assert_true(g_file_set_contents_full(path, report->str, -1, 0, 0600, NULL));
        }
        g_autofree char *cold = scratch_folder(NULL);
        g_autofree char *expected = search(folder, cold, "zebra quartz cafe");
        g_autofree char *found = search(folder, warm, "zebra quartz cafe");
        assert_string_equal(found, expected);
        answers += *found != '\0';
    }
    assert_in_range(answers, 20, 25);
}

int main(void)
{
    g_unsetenv("AUDITAI_EMBED_BASE");
    g_unsetenv("AUDITAI_KNOWLEDGE");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(splits_identifiers),
        cmocka_unit_test(every_naming_style_gives_the_same_words),
        cmocka_unit_test(tells_shapes_from_their_lookalikes),
        cmocka_unit_test(splits_reports_into_findings),
        cmocka_unit_test(the_way_a_report_is_saved_changes_nothing),
        cmocka_unit_test(a_long_section_is_split_and_nothing_is_lost),
        cmocka_unit_test(an_updated_index_answers_as_a_new_one_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
