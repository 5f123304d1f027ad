/* An auditor's findings in Markdown: how a file divides, what each says, and where it lies. */
#include "decisions/own_findings.h"
#include "decisions/writeup.h"
#include "stream/stream.h"
#include "sys/cleanup.h"
#include "sys/list.h"
#include "testing.h"

#include <unistd.h>

#define CODE "```solidity\nowner = next;\n```\n"

static const char BANK[] = "pragma solidity ^0.8.0;\n"
                           "contract Bank {\n"
                           "    address owner; mapping(address => uint) credit;\n"
                           "    function setOwner(address next) public {\n"
                           "        owner = next;\n"
                           "    }\n"
                           "    function withdraw() public {\n"
                           "        payable(msg.sender).transfer(credit[msg.sender]);\n"
                           "        credit[msg.sender] = 0;\n"
                           "    }\n"
                           "    function forfeit() public {\n"
                           "        credit[msg.sender] = 0;\n"
                           "    }\n"
                           "}\n";

static int enter_project(void **state G_GNUC_UNUSED)
{
    g_autofree char *folder = scratch_folder(NULL);
    return chdir(folder) || g_mkdir_with_parents("src", 0700) ||
           !g_file_set_contents("src/Bank.sol", BANK, -1, NULL);
}

static GPtrArray *read_path(const char *path, GError **error)
{
    static const char target[] = "{\"kind\":\"target\",\"target\":\"src\"}";
    g_autoptr(GPtrArray) records = records_new();
    g_ptr_array_add(records, record_parse(target, strlen(target), NULL));
    return own_findings_read(path, records, error);
}

static cJSON *only_finding(const char *text)
{
    assert_true(g_file_set_contents("own.md", text, -1, NULL));
    g_autoptr(GPtrArray) findings = read_path("own.md", NULL);
    assert_int_equal(findings->len, 1);
    assert_true(record_check(findings->pdata[0], NULL));
    return g_ptr_array_steal_index(findings, 0);
}

/* `expected` has "TITLE/IMPACT " for each finding, and then the line of each unused text. */
static void assert_divides(const char *text, const char *expected)
{
    g_autoptr(Writeups) writeups = writeups_parse("name", text, strlen(text));
    g_autoptr(GString) found = g_string_new(NULL);
    FOR_EACH (const struct writeup, writeup, writeups->list)
        g_string_append_printf(found, "%s/%s ", writeup->title, impact_name(writeup->impact));
    for (guint i = 0; i < writeups->unused->len; i++)
        g_string_append_printf(found, "%d ", g_array_index(writeups->unused, int, i));
    assert_string_equal(g_strchomp(found->str), expected);
}

static void headings_divide_a_file(void **state G_GNUC_UNUSED)
{
    assert_divides("# One\n" CODE "# Two #\n" CODE, "One/unknown Two/unknown");
    assert_divides("One\n===\n" CODE "---\nTwo\n===\n", "One/unknown Two/unknown");
    assert_divides("# One\n# Impact\nx\n## Why so\n" CODE "## Recommendation\n" CODE,
                   "One/unknown");
    assert_divides("# One\n````md\n```\n# No\n```\n````\n\n    # Nor\nEnd.\n---\n", "One/unknown");
    assert_divides("# Bank, 2026\nBy me.\n## One\n" CODE "## Two\n" CODE,
                   "One/unknown Two/unknown 2");
    assert_divides("# Bank\n## High risk\n### One\n" CODE "## Low findings (1)\n### Two\n"
                   "## Appendix\nMore.",
                   "One/high Two/low 10");
    assert_divides("# [M-1] One\n## First way\n" CODE "## Second way\n" CODE, "One/medium");
    assert_divides("---\ntitle: 'One: it'\nimpact: low\n---\n# Why\n# How\n", "One: it/low");
    assert_divides("---\ntitle: Bank\n---\n# H-1 One\n# L-1 Two\n", "One/high Two/low");
    assert_divides("## Impact\n" CODE, "name/unknown");
    assert_divides("Only words.\n", "1");
    assert_divides("", "");
}

static void an_impact_is_read_in_each_customary_form(void **state G_GNUC_UNUSED)
{
    static const char *const forms[] = {
        "# [H-01] One",
        "# \\[H-01\\] One",
        "# H-1: One",
        "# [High] One",
        "# High - One",
        "# One\nSeverity: HIGH",
        "# One\n- **Severity**: High risk",
        "# One\n| Severity | High |",
        "# One\n## Severity\nHigh",
        "# One\n## Severity: High",
        "High\n\n# One",
        "---\nimpact: high\n---\n# One",
        "# [L-1] One\n**Impact:** Low\n**Severity:** High",
        "# [H-1] One\nImpact: low balances are lost",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(cJSON) finding = only_finding(forms[i]);
        assert_string_equal(json_text(finding, "title"), "One");
        assert_string_equal(json_text(finding, "impact"), "high");
    }
    assert_divides("# Low-level call fails\n```\nSeverity: high\n```",
                   "Low-level call fails/unknown");
}

/* `expected` is "LINE-LINE FUNCTION", or why there is no place. */
static void assert_lies(const char *text, const char *expected)
{
    g_autoptr(cJSON) finding = only_finding(text);
    struct location at = finding_location(finding);
    const char *unlocated = json_string(finding, "unlocated");
    g_autofree char *found = g_strdup_printf("%d-%d %s", at.line, at.end_line, at.function);
    assert_string_equal(unlocated ? unlocated : found, expected);
    assert_string_equal(at.file, unlocated ? "own.md" : "src/Bank.sol");
}

static void a_finding_lies_at_its_code(void **state G_GNUC_UNUSED)
{
    assert_lies("# T\n" CODE, "5-5 setOwner");
    assert_lies("# T\n\n    owner=next; // @audit\n", "5-5 setOwner");
    assert_lies("# T\n```\nvm.prank(thief);\n```\n" CODE, "5-5 setOwner");
    assert_lies("# T\n```diff\n+ require(ok);\n- owner = next;\n```", "5-5 setOwner");
    assert_lies("# T\n```\nFile: src/Bank.sol\n7: function withdraw() public {\n ...\n"
                "@> credit[msg.sender] = 0;\n```",
                "7-9 withdraw");
    assert_lies("# T\nSee https://example.org/a/b/blob/c/src/Bank.sol#L8-L9.", "8-9 withdraw");
    assert_lies("# T\nLocation: `Bank.sol:12`\n" CODE, "12-12 forfeit");
    assert_lies("# `Bank::withdraw` pays twice\n```\ngone();\n```", "7-7 withdraw");
}

static void no_place_is_guessed(void **state G_GNUC_UNUSED)
{
#define TWICE "\n```\ncredit[msg.sender] = 0;\n```"
    assert_lies("# T" TWICE, "it fits both src/Bank.sol:9 and src/Bank.sol:12");
    assert_lies("# Loss in forfeit" TWICE, "12-12 forfeit");
    assert_lies("# T\nAt Bank.sol:8." TWICE, "9-9 withdraw");
    assert_lies("# Users cannot withdraw\n```\ngone();\n```", "its code is not in the sources");
    assert_lies("# T\nLocation: Bank.sol:99", "it names no line or function of the sources");
}

static void an_id_outlasts_all_but_the_title(void **state G_GNUC_UNUSED)
{
    g_autoptr(cJSON) first = only_finding("# [H-01] One\nType: Re-entrancy\n" CODE);
    g_autoptr(cJSON) later = only_finding("\n## [L-07] One\nGone.");
    assert_string_equal(json_text(first, "type"), "reentrancy");
    assert_string_equal(json_text(first, "id"), "e32c0027111f3493");
    assert_string_equal(json_text(later, "id"), json_text(first, "id"));
}

static void a_folder_gives_namesakes_their_own_ids(void **state G_GNUC_UNUSED)
{
    g_mkdir_with_parents("own/high", 0700);
    const char *const files[] = {"own/a.md", "own/high/b.MD", "own/c.txt", "own/.d.md"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        assert_true(g_file_set_contents(files[i], "# H-1 One\n" CODE, -1, NULL));
    g_autoptr(GPtrArray) findings = read_path("own", NULL);
    assert_int_equal(findings->len, 2);
    assert_string_not_equal(json_text(findings->pdata[0], "id"),
                            json_text(findings->pdata[1], "id"));
}

static void a_later_merge_keeps_the_id(void **state G_GNUC_UNUSED)
{
    g_autoptr(cJSON) finding = only_finding("# H-1 One\n" CODE);
    g_autofree char *id = finding_id(finding);
    assert_string_equal(id, json_text(finding, "id"));
}

static void assert_refused(const char *bytes, gssize length, const char *reason)
{
    g_autoptr(GError) error = NULL;
    assert_true(bytes ? g_file_set_contents("bad.md", bytes, length, NULL) : !unlink("bad.md"));
    assert_null(read_path("bad.md", &error));
    assert_non_null(strstr(error->message, reason));
}

static void what_holds_no_finding_is_refused(void **state G_GNUC_UNUSED)
{
    assert_refused("", 0, "bad.md has no finding");
    assert_refused("PK\3\4\0\0", 6, "bad.md is not text");
    assert_refused(NULL, 0, "bad.md cannot be read");
}

static char *random_body(GRand *random)
{
    static const char *const parts[] = {"Prose, with <b>tags</b> & “quotes”.  ",
                                        "## Proof of concept",
                                        "###### An aside",
                                        "```sh\n# a comment\n\n\tforge test\n```",
                                        "~~~\n```\n~~~",
                                        "| a | b |\n|---|---|",
                                        "- an item\n    - another",
                                        "***\nMore."};
    GString *body = g_string_new("Severity: low");
    for (int left = g_rand_int_range(random, 0, 8); left > 0; left--)
        g_string_append_printf(body, "\n\n%s",
                               parts[g_rand_int_range(random, 0, G_N_ELEMENTS(parts))]);
    return g_string_free(body, false);
}

static void bodies_stay_intact_however_the_file_is_saved(void **state G_GNUC_UNUSED)
{
    static const char *const endings[] = {"\n", "\r\n", "\r"};
    static const char *const encodings[] = {"UTF-8", "UTF-16", "CP1252"};
    g_autoptr(GRand) random = g_rand_new_with_seed(14);
    for (int round = 0; round < 180; round++) {
        g_autoptr(GPtrArray) bodies = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GString) text = g_string_new(round % 6 == 0 ? "\xef\xbb\xbf" : "");
        for (int left = g_rand_int_range(random, 1, 5); left > 0; left--) {
            g_ptr_array_add(bodies, random_body(random));
            g_string_append_printf(text, "# Bug %d\n\n%s%s", left,
                                   (char *)bodies->pdata[bodies->len - 1],
                                   left > 1 ? "\n\n---\n" : "");
        }
        g_string_replace(text, "\n", endings[round / 3 % 3], 0);
        gsize size;
        g_autofree char *bytes =
            g_convert(text->str, -1, encodings[round % 3], "UTF-8", NULL, &size, NULL);
        g_autoptr(Writeups) writeups = writeups_parse("name", bytes, size);
        assert_int_equal(writeups->list->len, bodies->len);
        for (guint i = 0; i < bodies->len; i++)
            assert_string_equal(((struct writeup *)writeups->list->pdata[i])->body,
                                bodies->pdata[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headings_divide_a_file),
        cmocka_unit_test(an_impact_is_read_in_each_customary_form),
        cmocka_unit_test(a_finding_lies_at_its_code),
        cmocka_unit_test(no_place_is_guessed),
        cmocka_unit_test(an_id_outlasts_all_but_the_title),
        cmocka_unit_test(a_folder_gives_namesakes_their_own_ids),
        cmocka_unit_test(a_later_merge_keeps_the_id),
        cmocka_unit_test(what_holds_no_finding_is_refused),
        cmocka_unit_test(bodies_stay_intact_however_the_file_is_saved),
    };
    return cmocka_run_group_tests(tests, enter_project, NULL);
}
