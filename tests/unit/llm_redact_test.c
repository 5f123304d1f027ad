/* A key is found under any mix of escapes, and nothing else is touched. */
#include "llm/http/redact.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>

#include <cmocka.h>

static void append_escaped(GString *text, int kind, char byte)
{
    if (kind == 0)
        g_string_append_printf(text, "\\u%04x", byte);
    else if (kind == 1)
        g_string_append_printf(text, "%%%02X", byte);
    else if (kind == 2)
        g_string_append_printf(text, "&#%d;", byte);
    else if (kind == 3)
        g_string_append_printf(text, "&#x%x;", byte);
    else if (kind == 4 && strchr("\\/_-+", byte))
        g_string_append_printf(text, "\\%c", byte);
    else
        g_string_append_printf(text, "\\x%02x", byte);
}

/* As encoders do, it escapes the mark that opens its own escapes, and some others or all. */
static char *escaped(const char *plain, GRand *random)
{
    GString *text = g_string_new(NULL);
    int kind = g_rand_int_range(random, 0, 6);
    guint32 marks = g_rand_int(random);
    bool all = g_rand_int_range(random, 0, 4) == 0;

    for (const char *at = plain; *at; at++) {
        if (all || *at == "\\%&&\\\\"[kind] || (g_ascii_ispunct(*at) && marks >> *at % 32 & 1))
            append_escaped(text, kind, *at);
        else
            g_string_append_c(text, *at);
    }
    return g_string_free(text, false);
}

static void layers_of_escapes_hide_no_key(void **state G_GNUC_UNUSED)
{
    static const char *const keys[] = {"sk-not/a+real_key==", "tp-0123456789abcdef"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < 3000; round++) {
        const char *key = keys[round % G_N_ELEMENTS(keys)];
        g_autofree char *once = escaped(key, random), *twice = escaped(once, random);
        g_autofree char *thrice = escaped(twice, random);
        g_autoptr(GString) text = g_string_new(NULL);

        g_string_printf(text, "100%% \\n%s, %s &amp; %s (%s)\\", key, once, twice, thrice);
        g_autofree char *before = g_strdup(text->str);
        redact_key(text, key);
        if (!g_str_equal(text->str, "100% \\n[key], [key] &amp; [key] ([key])\\"))
            fail_msg("%s became %s", before, text->str);
    }
}

static void a_key_may_look_like_an_escape(void **state G_GNUC_UNUSED)
{
    g_autoptr(GString) text = g_string_new("a%41/b=3D a%41\\/b=3D a%2541%2Fb%3D3D");

    redact_key(text, "a%41/b=3D");
    assert_string_equal(text->str, "[key] [key] [key]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_of_escapes_hide_no_key),
        cmocka_unit_test(a_key_may_look_like_an_escape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
