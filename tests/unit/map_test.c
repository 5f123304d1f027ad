/* The map's count of lines. */
#include "map/size.h"

#include "testing.h"

#include <glib.h>
#include <string.h>

static struct size measure(const char *text)
{
    return size_of(text, strlen(text));
}

static void lines_are_counted_by_what_they_hold(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *text;
        struct size size; /* lines, sloc, nsloc, comments */
    } cases[] = {
        {"", {0, 0, 0, 0}},
        {"uint a;", {1, 1, 1, 0}},
        {"uint a; // one\r\n\r\n/* two\r\n three */ uint b; /* four */\r\n", {4, 2, 2, 3}},
        {"string s = \"// none /*\";\nuint b;\n", {2, 2, 2, 0}},
        {"function f(\nuint a\n)\nexternal\n{\ng(\na\n);\n}\n", {9, 9, 5, 0}},
        {"interface I {\nfunction f(\nuint a\n) external;\n}\n", {5, 5, 3, 0}},
        {"contract C {\nconstructor(\nuint a\n) {}\nreceive()\nexternal {}\n}", {7, 7, 4, 0}},
        {"x.receive(\na\n);\n", {3, 3, 3, 0}},
        {"/* never closed\n\n", {2, 0, 0, 2}},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct size size = measure(cases[i].text);

        if (memcmp(&size, &cases[i].size, sizeof size) != 0)
            fail_msg("%u, %u, %u, %u for: %s", size.lines, size.sloc, size.nsloc, size.comments,
                     cases[i].text);
    }
}

/* A tilde marks where a header may be broken. */
static void layout_and_comments_leave_nsloc_alone(void **state G_GNUC_UNUSED)
{
    static const char code[] = "contract C {\nuint x;\nmodifier~m(~uint a~)~{\n_;\n}\n"
                               "function f(~uint a,~uint b~)~external~m(a)~returns (uint)~{\n"
                               "return a + b;\n}\n}\n";
    static const char *const breaks[] = {" ", "\n", "\r\n", " // {\n", " /* ;\n */ ", "\n\n"};
    static const char *const endings[] = {"\n", "\r\n", "\n\n", " // x;\n", "\n/** a;\n b; */\n"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);

    for (int round = 0; round < 500; round++) {
        g_autoptr(GString) text = g_string_new(NULL);

        for (const char *at = code; *at; at++) {
            if (*at == '~')
                g_string_append(text, breaks[g_rand_int_range(random, 0, G_N_ELEMENTS(breaks))]);
            else if (*at == '\n')
                g_string_append(text, endings[g_rand_int_range(random, 0, G_N_ELEMENTS(endings))]);
            else
                g_string_append_c(text, *at);
        }

        struct size size = measure(text->str);
        assert_int_equal(size.nsloc, 9);
        assert_in_range(size.sloc, size.nsloc, size.lines);
        assert_in_range(size.comments, 0, size.lines);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_are_counted_by_what_they_hold),
        cmocka_unit_test(layout_and_comments_leave_nsloc_alone),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
