/* Waivers and saved baselines by example; completeness, gating and escaping as properties. */
#include "report/baseline/baseline.h"
#include "report/baseline/saved.h"
#include "report/formats/format.h"
#include "report/waiver.h"
#include "stream/stream.h"
#include "sys/list.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

enum { ROUNDS = 150 };

static const struct criteria defaults = {.fail_on = IMPACT_UNKNOWN, .min_impact = IMPACT_UNKNOWN};

static void assert_waivers(const char *text, const char *expected)
{
    g_autoptr(Source) source = source_from_text("A.sol", text, strlen(text));
    g_autoptr(GPtrArray) waivers = waivers_in(source);
    g_autoptr(GString) found = g_string_new("");

    FOR_EACH (const struct waiver, waiver, waivers) {
        if (waiver->type)
            g_string_append_printf(found, "[%s %d-%d %s]", waiver->type, waiver->first,
                                   waiver->last, waiver->reason);
        else
            g_string_append(found, "[malformed]");
    }
    assert_string_equal(found->str, expected);
}

static void a_waiver_covers_its_line_statement_or_function(void **state G_GNUC_UNUSED)
{
    assert_waivers("a(); // auditai-ignore x: why: so\nb();", "[x 1-1 why: so]");
    assert_waivers("// auditai-ignore x: r\n// more\n\na(\n1);\nb();", "[x 4-5 r]");
    assert_waivers("/* auditai-ignore x: r */ a();\nb();", "[x 1-1 r]");
    assert_waivers("//auditai-ignore x: r\nto.call{\nvalue: 1}(\n\"\");\nb();", "[x 2-4 r]");
    assert_waivers("// auditai-ignore x: r\nif (a) {\nb();\n}", "[x 2-2 r]");
    assert_waivers("contract C {\n/// auditai-ignore x: r\nfunction f() {\na();\n}\n}",
                   "[x 3-5 r]");
    assert_waivers("function f() { // auditai-ignore x: r\na();\n}", "[x 1-3 r]");
    assert_waivers("// auditai-ignore x: r\ncontract C {\nfunction f() {}\n}", "[x 2-2 r]");
    assert_waivers("// auditai-ignore SWC-107, y: r\r\na();", "[reentrancy 2-2 r][y 2-2 r]");
}

static void only_a_well_formed_comment_is_a_waiver(void **state G_GNUC_UNUSED)
{
    assert_waivers("s = \"// auditai-ignore x: r\";", "");
    assert_waivers("// we never write auditai-ignore x: r\na();", "");
    assert_waivers("// auditai-ignore x\n// auditai-ignore x: \n// auditai-ignore : r\n"
                   "// auditai-ignored x: r\n/*auditai-ignore*/",
                   "[malformed][malformed][malformed][malformed][malformed]");
}

static void a_damaged_baseline_is_named_by_its_line(void **state G_GNUC_UNUSED)
{
    const char *text = "{\"kind\":\"x\"}\n\n{\n  \"kind\": \"x\"\n}\n<<<<<<< HEAD\n";
    g_autoptr(GError) error = NULL;

    assert_null(saved_records(text, strlen(text), &error));
    assert_true(g_str_has_prefix(error->message, "line 6: "));
}

static const char *pick(GRand *random, const char *const *choices, int count)
{
    return choices[g_rand_int_range(random, 0, count)];
}

#define PICK(random, ...)                                                                          \
    pick(random, (const char *[]){__VA_ARGS__},                                                    \
         sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))

static cJSON *random_finding(GRand *random, const char *target, unsigned number)
{
    g_autoptr(GString) words = g_string_new("");
    g_autofree char *id = g_strdup_printf("%u", number);

    for (int i = 0; i < 6; i++)
        g_string_append(words, PICK(random, "\033", "\xc2\x9b", "\xe2\x80\xae", "\r", "\n", "`",
                                    "<img>", "\\", "%s", "é", " "));
    cJSON *finding = finding_new(&(struct finding){
        .target = target,
        .family = PICK(random, "a", "b", words->str),
        .type = PICK(random, "reentrancy", words->str),
        .impact = g_rand_int_range(random, IMPACT_INFORMATIONAL, IMPACT_CRITICAL + 1),
        .location = {words->str, g_rand_int_range(random, 1, 9), .function = words->str},
        .description = words->str,
    });
    json_set_string(finding, "id", id);
    json_set_bool(finding, PICK(random, "verified", "grounded", "suppressed", "other"),
                  g_rand_boolean(random));
    return finding;
}

/* One finished audit, in the order that merge gives it. */
static void add_random_audit(GPtrArray *records, GRand *random)
{
    const char *target = PICK(random, "A.sol", "B.sol", "src");
    const char *engines[] = {"a", "b", "c"};
    int count = g_rand_int_range(random, 1, 4);
    cJSON *record = cJSON_CreateObject();

    json_set_string(record, "kind", "target");
    json_set_string(record, "target", target);
    json_set(record, "engines", cJSON_CreateStringArray(engines, count));
    g_ptr_array_add(records, record);
    for (int i = g_rand_int_range(random, 0, 6); i > 0; i--)
        g_ptr_array_add(records, random_finding(random, target, records->len));
    for (int i = 0; i < count; i++) {
        cJSON *status = status_new(target, engines[i], STATE_OK, NULL);

        json_set_string(status, "engine", engines[i]);
        g_ptr_array_add(records, status);
    }
}

static GPtrArray *random_stream(unsigned seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    GPtrArray *records = records_new();

    for (int i = g_rand_int_range(random, 1, 4); i > 0; i--)
        add_random_audit(records, random);
    return records;
}

static enum exit_code exit_code_of(const GPtrArray *records, const struct criteria *criteria)
{
    g_autoptr(Report) report = report_new(records, criteria);

    return report_exit_code(report);
}

static GPtrArray *saved_as(const GPtrArray *records, enum format format)
{
    g_autoptr(Report) report = report_new(records, &defaults);
    g_autoptr(GString) out = render(report, format, (struct screen){0});

    return saved_records(out->str, out->len, NULL);
}

static void an_audit_cut_anywhere_is_incomplete_for_good(void **state G_GNUC_UNUSED)
{
    for (unsigned seed = 0; seed < ROUNDS; seed++) {
        g_autoptr(GPtrArray) records = random_stream(seed);

        assert_int_equal(exit_code_of(records, &defaults), EXIT_COMPLETE);
        while (records->len > 0) {
            bool between_audits = record_kind(records->pdata[records->len - 1]) == KIND_TARGET;

            g_ptr_array_remove_index(records, records->len - 1);
            if (between_audits && records->len > 0)
                continue;
            g_autoptr(GPtrArray) again = saved_as(records, FORMAT_NDJSON);
            assert_int_equal(exit_code_of(records, &defaults), EXIT_INCOMPLETE);
            g_ptr_array_extend_and_steal(again, random_stream(seed));
            assert_int_equal(exit_code_of(again, &defaults), EXIT_INCOMPLETE);
        }
    }
}

static void an_audit_has_nothing_new_against_itself(void **state G_GNUC_UNUSED)
{
    unsigned gated = 0;

    for (unsigned seed = 0; seed < ROUNDS; seed++) {
        g_autoptr(GPtrArray) records = random_stream(seed);
        g_autoptr(Baseline) baseline =
            baseline_new(saved_as(records, seed % 2 ? FORMAT_JSON : FORMAT_NDJSON), NULL);
        struct criteria criteria = {.fail_on = IMPACT_INFORMATIONAL, .min_impact = IMPACT_UNKNOWN};

        gated += exit_code_of(records, &criteria) == EXIT_FINDINGS;
        criteria.baseline = baseline;
        assert_int_equal(exit_code_of(records, &criteria), EXIT_COMPLETE);
    }
    assert_true(gated > ROUNDS / 2);
}

static void no_format_passes_on_controls_or_tags(void **state G_GNUC_UNUSED)
{
    struct criteria criteria = defaults;

    criteria.unfold = true;
    for (unsigned seed = 0; seed < ROUNDS; seed++) {
        g_autoptr(GPtrArray) records = random_stream(seed);
        g_autoptr(Report) report = report_new(records, &criteria);

        for (enum format format = FORMAT_TEXT; format <= FORMAT_HTML; format++) {
            g_autoptr(GString) out = render(report, format, (struct screen){.columns = 40});

            assert_true(g_utf8_validate(out->str, (gssize)out->len, NULL));
            assert_false(g_regex_match_simple("[\033\r\xc2\x9b\xe2\x80\xae]", out->str, 0, 0));
            assert_false(format == FORMAT_HTML && strstr(out->str, "<img"));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_waiver_covers_its_line_statement_or_function),
        cmocka_unit_test(only_a_well_formed_comment_is_a_waiver),
        cmocka_unit_test(a_damaged_baseline_is_named_by_its_line),
        cmocka_unit_test(an_audit_cut_anywhere_is_incomplete_for_good),
        cmocka_unit_test(an_audit_has_nothing_new_against_itself),
        cmocka_unit_test(no_format_passes_on_controls_or_tags),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
