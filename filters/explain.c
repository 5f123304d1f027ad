/* explain: say what a check or a type of finding means, or list the checks. */
#include "explain/lookup.h"
#include "explain/page.h"
#include "explain/topic.h"
#include "stream/stream.h"
#include "stream/taxonomy.h"
#include "sys/options.h"
#include "sys/text.h"

#include <string.h>

static char *family, *format;

static const GOptionEntry options[] = {
    {"family", 0, 0, OPTION_TEXT, &family, "Only the checks of rules, fuzz, slither or aderyn",
     "NAME"},
    {"format", 0, 0, OPTION_TEXT, &format, "text, markdown or json", "NAME"},
    {0},
};

static void check_options(void)
{
    g_autoptr(GPtrArray) families = taxonomy_families();

    if (format && !g_strv_contains((const char *[]){"text", "markdown", "json", NULL}, format))
        die(EXIT_UNUSABLE, "--format takes text, markdown or json, not '%s'", format);
    if (family && !g_ptr_array_find_with_equal_func(families, family, g_str_equal, NULL)) {
        g_ptr_array_add(families, NULL);
        g_autofree char *names = g_strjoinv(", ", (char **)families->pdata);
        die(EXIT_UNUSABLE, "--family takes one of %s, not '%s'", names, family);
    }
}

static _Noreturn void refuse(const char *name)
{
    g_autofree char *near = names_near(name, family);
    g_autofree char *wanted =
        family ? g_strconcat("check of ", family, NULL) : g_strdup("check or type");

    if (near)
        die(EXIT_UNUSABLE, "no %s is named '%s'; the nearest names are: %s", wanted, name, near);
    die(EXIT_UNUSABLE, "no %s is named '%s'; give no name to list the checks", wanted, name);
}

static cJSON *look_up(char **names)
{
    cJSON *topics = cJSON_CreateArray();

    for (; *names; names++) {
        g_autoptr(cJSON) found = topics_named(*names, family);

        if (!found->child)
            refuse(*names);
        while (found->child)
            cJSON_AddItemToArray(topics, cJSON_DetachItemFromArray(found, 0));
    }
    return topics;
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    char **names =
        options_parse(argv, "[CHECK|TYPE...]",
                      "Explain a check or a type of finding, or list the checks.", options);
    check_options();
    g_autoptr(cJSON) topics =
        *names ? look_up(names) : topics_of_family(family ? family : EXPLAINED_FAMILY);
    g_autoptr(GString) out = g_string_new(NULL);

    if (g_strcmp0(format, "json") == 0) {
        stream_write(topics);
        return stream_close();
    }
    if (g_strcmp0(format, "markdown") == 0)
        page_explain(out, topics, PAGE_MARKDOWN);
    else if (*names)
        page_explain(out, topics, PAGE_TEXT);
    else
        page_list(out, topics);

    g_autofree char *printable = text_printable(out->str);
    stream_write_bytes(printable, strlen(printable));
    return stream_close();
}
