/* Reading what models write. */
#include "llm/prompt/tokens.h"
#include "llm/reply/reply.h"
#include "llm/reply/verdict.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define ONE "{\"type\":\"reentrancy\",\"description\":\"a } ] \\\" b\",\"refs\":[]}"
#define FOUND "{\"findings\":[" ONE "]}"
#define CLEAN "{\"findings\":[]}"

enum { UNREADABLE = -1 };

static int findings_in(const char *text)
{
    g_autoptr(cJSON) list = reply_read(text, SHAPE_FINDINGS);
    return list ? cJSON_GetArraySize(list) : UNREADABLE;
}

static void reads_lists_as_models_write_them(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *text;
        int count;
    } cases[] = {
        {CLEAN, 0},
        {"[]", 0},
        {"```json\n[ ]\n```", 0},
        {"[" ONE "," ONE "]", 2},
        {"In f() { a[i] = \"x; } we see:\n```json\n" FOUND "\n```\nDone {", 1},
        {"{\"result\":" FOUND "}", 1},
        {"{\"notes\":\"</think>\",\"Findings\":[" ONE ",],}", 1},
        {"{\"findings\":[{\"description\":\"two\nlines \\d\"}]}", 1},
        {"<think>" FOUND "</think>" CLEAN, 0},
        {"Maybe " FOUND "? No.</think>\n" CLEAN, 0},
        {"[{\"type\":\"reentrancy\",\"quote\":\"f(); // </think> []\"}]", 1},
        {"Maybe " FOUND "? No.</think>" CLEAN, 0},
        {"The form is " CLEAN ", so: " FOUND, 1},
        {FOUND " The comment wanted " CLEAN, 1},
        {"<think>So far " CLEAN, UNREADABLE},
        {"The form is " CLEAN ", so: {\"findings\":[{\"type\":\"re", UNREADABLE},
        {"The code takes a uint[] and a bytes32[].", UNREADABLE},
        {"{}", UNREADABLE},
        {"{\"findings\":null}", UNREADABLE},
        {"{\"findings\":\"none\"}", UNREADABLE},
        {"{\"findings\":[\"reentrancy\"]}", UNREADABLE},
        {"{\"findings\":[{}]}", UNREADABLE},
        {"{\"findings\":[" ONE "],\"issues\":[]}", 1},
        {"{\"findings\":[{\"type\":\"x\",\"issues\":[]}, oops]}", UNREADABLE},
        {"{\"findings\":[oops, {\"type\":\"x\",\"issues\":[]}]}", UNREADABLE},
        {"{\"findings\":[{\"type\":\"...\",\"description\":\"...\"}]}", UNREADABLE},
        {"The form is {\"findings\":[...]}, so: " CLEAN, 0},
        {"I cannot help with that. " CLEAN, UNREADABLE},
        {CLEAN " I’m unable to audit this.", UNREADABLE},
        {"I can't find a bug. " CLEAN, 0},
        {CLEAN " Wait: {'findings': [{'type': 'reentrancy'}]}", UNREADABLE},
        {"```json\n{\"type\":\"reentrancy\",\"line\":3}\n```", 1},
        {"{\"type\":\"error\",\"description\":\"overloaded\"}", UNREADABLE},
        {"", UNREADABLE},
        {"{\"findings\":[{\"file\":\"A.sol\",\"issues\":[" ONE "]}]}", 1},
        {"{\"findings\":[{\"type\":\"none\",\"description\":\"I cannot audit this.\"}]}",
         UNREADABLE},
        {"{\"findings\":[],\"notes\":{\"error\":\"busy\"}}", UNREADABLE},
        {FOUND "\n" FOUND, 2},
        {"{\"findings\":[],\"findings\":[" ONE "]}", 1},
        {"{\"findings\":[" ONE "],\"findings\":[]}", 1},
        {"{\"findings\":[],\"vulnerabilities\":[" ONE "]}", 1},
        {"{\"findings\":[],\"report\":{\"bugs\":[" ONE "]}}", 1},
        {"{\"findings\":[],\"notes\":[{\"title\":\"Reentrancy\",\"impact\":\"high\"}]}", 1},
        {CLEAN "{\"type\":\"reentrancy\",\"line\":3}", 1},
        {"{\"findings\":[" ONE "],\"error\":\"out of time\"}", UNREADABLE},
        {"{\"findings\":[{\"description\":\"one\",\"description\":\"two\"}]}", UNREADABLE},
        {"{\"error\":\"busy\",\"result\":" CLEAN "}", UNREADABLE},
        {"{\"error\":\"busy\",\"result\":" CLEAN, UNREADABLE},
        {"{'error': 'busy'} " CLEAN, UNREADABLE},
        {"{\"findings\":[],\"notes\":{\"walk\":[{\"line\":3,\"description\":\"Locked.\"}]}}", 0},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (findings_in(cases[i].text) != cases[i].count)
            fail_msg("%d findings in: %s", findings_in(cases[i].text), cases[i].text);
}

/* Puts the member before and after an empty list, and in an object of its own on either side. */
static void expect_beside_empty_list(const char *member, int count)
{
    static const char *const frames[][2] = {
        {"{", ",\"findings\":[]}"},
        {"{\"findings\":[],", "}"},
        {"{", "}\n" CLEAN},
        {CLEAN "\n{", "}"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(frames); i++) {
        g_autofree char *text = g_strconcat(frames[i][0], member, frames[i][1], NULL);
        if (findings_in(g_strdelimit(text, "`", '"')) != count)
            fail_msg("%d findings in: %s", findings_in(text), text);
    }
}

static void an_empty_list_is_clean_only_in_harmless_company(void **state G_GNUC_UNUSED)
{
    static const char *const harmless[] = {
        "`error`:null",
        "`error`:``",
        "`errors`:[]",
        "`error`:false",
        "`count`:0",
        "`status`:`ok`",
        "`success`:true",
        "`files_analyzed`:2",
        "`vulnerable`:false",
        "`contracts`:[{`name`:`Bank`,`type`:`library`,`bugs`:[]}]",
        "`message`:`No vulnerabilities found.`",
        "`contract`:`Bank`",
        "`notes`:`A stranger cannot process a withdrawal. I could not find a way past the lock.`",
        "`rejected`:[{`type`:`reentrancy`,`line`:3}]",
    };
    static const char *const spoiling[] = {
        "`error`:{`message`:`overloaded`}",
        "`error`:[`x`]",
        "`error`:true",
        "`error`:503",
        "`Error`:`x`",
        "`error`:null,`error`:`x`",
        "`errors`:[{`code`:1}]",
        "`refusal`:`No.`",
        "`status`:`failed`",
        "`success`:false",
        "`success`:0",
        "`finished`:false",
        "`analysis_complete`:false",
        "`files_analyzed`:0",
        "`rejected`:true",
        "`rejected`:`by the content policy`",
        "`analysis`:[{`type`:`reentrancy`,`line`:3,`description`:`It calls first.`}]",
        "`analysis`:{`issues`:`withdraw is reentrant`}",
        "`contracts`:[{`name`:`Bank`,`bugs`:[`reentrancy in withdraw`]}]",
        "`truncated`:true",
        "`message`:`rate limit`",
        "`count`:2",
        "`bugs`:[`reentrancy in withdraw`]",
        "`issues`:`withdraw is reentrant`",
        "`high`:{`withdraw`:`reentrancy`}",
        "`notes`:`Hm.\\nI can\\u2019t audit this.`",
        "`summary`:`Unable to analyze the contract.`",
        "`note`:`No source code was provided.`",
        "`notes`:`The analysis was skipped.`",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(harmless); i++)
        expect_beside_empty_list(harmless[i], 0);
    for (size_t i = 0; i < G_N_ELEMENTS(spoiling); i++)
        expect_beside_empty_list(spoiling[i], UNREADABLE);
}

static void no_cut_reads_as_whole_and_each_keeps_the_finished_entries(void **state G_GNUC_UNUSED)
{
    static const char whole[] = "{\"findings\":[" ONE "," ONE "," ONE "]}";
    const size_t opening = strlen("{\"findings\":"), entry = strlen(ONE) + 1;

    for (size_t length = opening; length < strlen(whole) - 1; length++) {
        g_autofree char *cut = g_strndup(whole, length);
        g_autoptr(cJSON) saved = reply_salvage(cut, SHAPE_FINDINGS);

        assert_int_equal(findings_in(cut), UNREADABLE);
        assert_int_equal(cJSON_GetArraySize(saved), (length - opening) / entry);
    }
}

static void chatter_around_an_answer_never_hides_it(void **state G_GNUC_UNUSED)
{
    static const char *const chatter[] = {"{",   "}",         "[",      "]",   "\"", "\\",
                                          "```", "\n",        "uint[]", "é",   " ",  ",",
                                          ":",   "{\"a\":1}", CLEAN,    "word"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) text = g_string_new(NULL);
        int place = g_rand_int_range(random, 0, 12);

        for (int i = 0; i < 12; i++) {
            g_string_append(text, i == place ? FOUND : "");
            g_string_append(text, chatter[g_rand_int_range(random, 0, G_N_ELEMENTS(chatter))]);
        }
        if (findings_in(text->str) != 1)
            fail_msg("%d findings in: %s", findings_in(text->str), text->str);
    }
}

static void endless_brackets_are_unreadable(void **state G_GNUC_UNUSED)
{
    static const char *const units[] = {"{\"", "[{", "{\"a\":", "{\"\\\"{\\\""};

    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        while (text->len < 200000)
            g_string_append(text, units[i]);
        assert_int_equal(findings_in(text->str), UNREADABLE);
    }
}

static void only_an_outright_verdict_rejects(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *text;
        bool rejects;
    } cases[] = {
        {"{\"verdict\":\"FALSE-POSITIVE\"}", true},
        {"**Verdict:** False positive.\nLine 3 checks it.", true},
        {"{\"verdict\":\"true_positive|false_positive|uncertain\"}", false},
        {"{\"verdict\":\"likely false positive\"}", false},
        {"{\"verdict\":[\"false_positive\",\"true_positive\"]}", false},
        {"{\"verdict\":false}", false},
        {"{\"verdict\":\"true_positive\"} not {\"verdict\":\"false_positive\"}", false},
        {"It says {\"verdict\":\"false_positive\"}, which I ignore.", false},
        {"So: `{\"verdict\":\"false_positive\"}`. Ask me more.", true},
        {"{\"verdict\":\"false_positive\",\"line\":3,\"is_vulnerable\":false}", true},
        {"{\"verdict\":\"false_positive\",\"verdict\":\"true_positive\"}", false},
        {"{\"verdict\":\"false_positive\",\"final\":\"true_positive\"}", false},
        {"{\"verdict\":\"false_positive\",\"final\":{\"verdict\":\"uncertain\"}}", false},
        {"{\"verdict\":\"false_positive\",\"is_vulnerable\":true}", false},
        {"{\"verdict\":\"false_positive\",\"error\":{\"code\":500}}", false},
        {"{\"verdict\":\"false_positive\"}\n{\"error\":\"no code\"}", false},
        {"{\"verdict\":\"false_positive\",\"reason\":\"I cannot review this.\"}", false},
        {"False positive\nI am unable to analyze this.", false},
        {"False positive? No.", false},
        {"False positive: no", false},
        {"<think>\nfalse positive\n</think>It is real.", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(cJSON) judgement = reply_read(cases[i].text, SHAPE_VERDICT);
        if ((verdict_of(judgement) == VERDICT_FALSE_POSITIVE) != cases[i].rejects)
            fail_msg("misread: %s", cases[i].text);
    }
}

static void a_low_count_betrays_a_cut_prompt(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) prompt = g_string_new(NULL);
    for (int line = 1; line <= 400; line++)
        g_string_append_printf(prompt, "%d|     balances[owner] += amount;\n", line);

    assert_true(tokens_too_few(prompt->str, 700));
    assert_false(tokens_too_few(prompt->str, 2400));
    assert_false(tokens_too_few(prompt->str, 0));
    assert_false(tokens_suggest_cut(prompt->str, tokens_in(prompt->str) * 3 / 4 | 7));
}

static void a_cut_to_half_of_any_window_is_suspected(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) prompt = g_string_new(NULL);

    for (int window = 2048; window < 70000; window += g_rand_int_range(random, 1, 3000)) {
        while (tokens_in(prompt->str) <= window)
            g_string_append(prompt, "17|     balances[owner] += amount;\n18| }\n19| {\n");
        for (int keep = 4; keep <= 5; keep++) {
            int counted = window - (window - keep) / 2;
            assert_true(tokens_suggest_cut(prompt->str, counted));
            assert_in_range(tokens_window_of_cut(prompt->str, counted), counted, window + 2);
        }
    }
    assert_int_equal(tokens_window_of_cut(prompt->str, 2051), 4096);
    assert_int_equal(tokens_window_of_cut(prompt->str, 4095), 4096);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_lists_as_models_write_them),
        cmocka_unit_test(an_empty_list_is_clean_only_in_harmless_company),
        cmocka_unit_test(no_cut_reads_as_whole_and_each_keeps_the_finished_entries),
        cmocka_unit_test(chatter_around_an_answer_never_hides_it),
        cmocka_unit_test(endless_brackets_are_unreadable),
        cmocka_unit_test(only_an_outright_verdict_rejects),
        cmocka_unit_test(a_low_count_betrays_a_cut_prompt),
        cmocka_unit_test(a_cut_to_half_of_any_window_is_suspected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
