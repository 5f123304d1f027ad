/* The defaults, which no test may try against their real server. */
#include "llm/chat/endpoint.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static int forget_settings(void **state G_GNUC_UNUSED)
{
    g_auto(GStrv) names = g_listenv();

    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "AUDITAI_") || g_str_has_prefix(*name, "MIMO_"))
            g_unsetenv(*name);
    return 0;
}

static void a_key_alone_means_mimo(void **state G_GNUC_UNUSED)
{
    g_setenv("AUDITAI_API_KEY", "", true);
    assert_false(endpoint_is_set());
    g_setenv("MIMO_API_KEY", "sk-unreal", true);
    assert_true(endpoint_is_set());

    struct endpoint endpoint = endpoint_from_settings();
    assert_string_equal(endpoint.base, "https://api.xiaomimimo.com/v1");
    assert_string_equal(endpoint.model, "mimo-v2.6-pro");
    assert_string_equal(endpoint.key, "sk-unreal");
    assert_int_equal(endpoint.window, 1048576);
    assert_null(endpoint.problem);
    endpoint_clear(&endpoint);
}

static void a_token_plan_key_needs_its_own_base(void **state G_GNUC_UNUSED)
{
    g_setenv("AUDITAI_API_KEY", "tp-unreal", true);

    struct endpoint endpoint = endpoint_from_settings();
    assert_non_null(strstr(endpoint.problem, "AUDITAI_API_BASE to https://token-plan-"));
    endpoint_clear(&endpoint);
}

static void another_model_has_neither_mimos_window_nor_its_prices(void **state G_GNUC_UNUSED)
{
    g_setenv("AUDITAI_MODEL", "other", true);

    struct endpoint endpoint = endpoint_from_settings();
    assert_int_equal(endpoint.window, 131072);
    assert_false(endpoint.prices.known);
    endpoint_clear(&endpoint);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_key_alone_means_mimo, forget_settings),
        cmocka_unit_test_setup(a_token_plan_key_needs_its_own_base, forget_settings),
        cmocka_unit_test_setup(another_model_has_neither_mimos_window_nor_its_prices,
                               forget_settings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
