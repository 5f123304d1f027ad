#include "stream/json.h"
#include "testing.h"

static char *round_trip(const char *text)
{
    g_autoptr(cJSON) value = json_parse(text, strlen(text), NULL);
    return value ? json_print(value) : NULL;
}

static void assert_becomes(const char *text, const char *expected)
{
    g_autofree char *printed = round_trip(text);
    assert_non_null(printed);
    assert_string_equal(printed, expected);
}

static void keeps_what_cjson_would_damage(void **state G_GNUC_UNUSED)
{
    static const char *const texts[] = {
        "{\"a\\u0000b\":\"c\\u0000d\"}",
        "[\"\\ud800\",\"\\udc00x\"]",
        "[9007199254740993,-9007199254740993,0.375]",
        "[115792089237316195423570985008687907853269984665640564039457584007913129639935]",
        "[\"\\\\u0000\",\"12345678901234567890\"]",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_becomes(texts[i], texts[i]);
}

static void text_cannot_pose_as_a_stand_in(void **state G_GNUC_UNUSED)
{
    assert_becomes("\"\uFDD00000\"", "\"\\ufdd00000\"");
    assert_becomes("\"\uFDD1123\"", "\"\\ufdd1123\"");
    assert_becomes("\"\\ufdd1}\"", "\"\\ufdd1}\"");
}

static void output_is_always_utf8(void **state G_GNUC_UNUSED)
{
    assert_becomes("\"\\ud83d\\ude00 caf\xE9\"", "\"😀 caf\uFFFD\"");
    g_autoptr(cJSON) raw = cJSON_CreateString("\xFF");
    g_autofree char *printed = json_print(raw);
    assert_string_equal(printed, "\"\uFFFD\"");
}

static void refuses_all_but_one_value(void **state G_GNUC_UNUSED)
{
    static const char *const texts[] = {"", "{} x", "{}{}", "{\"a\":", "\"\\", "\"\\u12"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_null(round_trip(texts[i]));
}

static void names_the_nesting_limit(void **state G_GNUC_UNUSED)
{
    g_autofree char *open = g_strnfill(1001, '['), *close = g_strnfill(1001, ']');
    g_autofree char *text = g_strconcat(open, close, NULL);
    g_autoptr(GError) error = NULL;
    assert_null(json_parse(text, 2002, &error));
    assert_non_null(strstr(error->message, "limit of 1000"));
    g_autoptr(cJSON) at_limit = json_parse(text + 1, 2000, NULL);
    assert_non_null(at_limit);
}

static void fields_are_case_sensitive_and_keep_their_place(void **state G_GNUC_UNUSED)
{
    const char *text = "{\"a\":1,\"B\":2,\"c\":3}";
    g_autoptr(cJSON) object = json_parse(text, strlen(text), NULL);
    assert_null(json_get(object, "b"));
    json_set_number(object, "a", 4);
    json_set_number(object, "c", 5);
    json_set_number(object, "b", 6);
    g_autofree char *printed = json_print(object);
    assert_string_equal(printed, "{\"a\":4,\"B\":2,\"c\":5,\"b\":6}");
}

static void printing_is_stable_for_any_string(void **state G_GNUC_UNUSED)
{
    static const char *const pieces[] = {"\\u0000", "\\ud800", "\\udc00", "\\\\", "\\\"", "u",
                                         "0000",    "\uFDD0",  "\uFDD1",  "é",    "\\n",  "\xC3"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) text = g_string_new("\"");
        for (int i = g_rand_int_range(random, 0, 8); i > 0; i--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autofree char *once = round_trip(g_string_append_c(text, '"')->str);
        assert_non_null(once);
        assert_becomes(once, once);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_what_cjson_would_damage),
        cmocka_unit_test(text_cannot_pose_as_a_stand_in),
        cmocka_unit_test(output_is_always_utf8),
        cmocka_unit_test(refuses_all_but_one_value),
        cmocka_unit_test(names_the_nesting_limit),
        cmocka_unit_test(fields_are_case_sensitive_and_keep_their_place),
        cmocka_unit_test(printing_is_stable_for_any_string),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
