#include "explain/page.h"

#include <string.h>

enum { COLUMNS = 80, INDENT = 4 };

static void put_wrapped(GString *out, const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", 0);
    long column = 0;

    for (char **word = words; *word; word++) {
        long width = g_utf8_strlen(*word, -1);

        if (column > 0 && column + 1 + width > COLUMNS) {
            g_string_append_c(out, '\n');
            column = 0;
        }
        int space = column > 0 ? 1 : INDENT;
        g_string_append_printf(out, "%*s%s", space, "", *word);
        column += space + width;
    }
    g_string_append_c(out, '\n');
}

static void put_heading(GString *out, const char *heading, enum page_style style)
{
    g_string_append_printf(out, style == PAGE_MARKDOWN ? "\n### %s\n\n" : "\n%s\n", heading);
}

/* Nothing if there is no text. */
static void put_section(GString *out, const char *heading, const char *text, enum page_style style)
{
    if (!text)
        return;
    put_heading(out, heading, style);
    if (style == PAGE_MARKDOWN)
        g_string_append_printf(out, "%s\n", text);
    else
        put_wrapped(out, text);
}

static void put_example(GString *out, const char *code, enum page_style style)
{
    if (!code)
        return;
    put_heading(out, "Example", style);
    if (style == PAGE_MARKDOWN) {
        g_string_append_printf(out, "```solidity\n%s\n```\n", code);
        return;
    }
    g_auto(GStrv) lines = g_strsplit(code, "\n", 0);
    for (char **line = lines; *line; line++)
        g_string_append_printf(out, "%*s%s\n", **line ? INDENT : 0, "", *line);
}

/* As in "reentrancy, SWC-107, CWE-841". */
static void put_type(GString *out, const cJSON *topic)
{
    const char *const ids[] = {json_string(topic, "swc"), json_string(topic, "cwe")};

    g_string_append(out, json_text(topic, "type"));
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        if (ids[i])
            g_string_append_printf(out, ", %s", ids[i]);
    }
}

static void put_head(GString *out, const cJSON *topic, enum page_style style)
{
    const char *check = json_string(topic, "check");

    g_string_append_printf(out, style == PAGE_MARKDOWN ? "## `%s`: %s\n\n" : "%s: %s\n\n",
                           check ? check : json_text(topic, "type"), json_text(topic, "title"));
    if (check)
        g_string_append_printf(out, "Family: %s. Impact: %s. ", json_text(topic, "family"),
                               json_text(topic, "impact"));
    g_string_append(out, "Type: ");
    put_type(out, topic);
    g_string_append(out, ".\n");
    if (check && !json_get(topic, "problem"))
        g_string_append(
            out, "The title is that of the type. The engine's own manual describes the check.\n");
}

static void put_checks_of_type(GString *out, const cJSON *topic, enum page_style style)
{
    const cJSON *family, *check;

    cJSON_ArrayForEach (family, json_get(topic, "checks")) {
        g_autofree char *heading = g_strconcat("Checks of the family ", family->string, NULL);
        g_autoptr(GString) names = g_string_new(NULL);

        cJSON_ArrayForEach (check, family)
            g_string_append_printf(names, "%s%s", check->valuestring, check->next ? ", " : "");
        put_section(out, heading, names->str, style);
    }
}

void page_explain(GString *out, const cJSON *topics, enum page_style style)
{
    const cJSON *topic;

    cJSON_ArrayForEach (topic, topics) {
        put_head(out, topic, style);
        put_section(out, "What is wrong", json_string(topic, "problem"), style);
        put_example(out, json_string(topic, "example"), style);
        put_section(out, "The attack", json_string(topic, "attack"), style);
        put_section(out, "The fix", json_string(topic, "fix"), style);
        put_section(out, "What it cannot see", json_string(topic, "limits"), style);
        put_checks_of_type(out, topic, style);
        if (topic->next)
            g_string_append(out, "\n\n");
    }
}

static int widest(const cJSON *topics, const char *key)
{
    const cJSON *topic;
    size_t width = 0;

    cJSON_ArrayForEach (topic, topics)
        width = MAX(width, strlen(json_text(topic, key)));
    return (int)width;
}

void page_list(GString *out, const cJSON *topics)
{
    int name_width = widest(topics, "check"), impact_width = widest(topics, "impact");
    const cJSON *topic;
    const char *type = NULL;

    cJSON_ArrayForEach (topic, topics) {
        const char *impact = json_text(topic, "impact");

        if (!type || !json_is(topic, "type", type)) {
            g_string_append_printf(out, "%s%s (", type ? "\n" : "", json_text(topic, "type_title"));
            put_type(out, topic);
            g_string_append(out, ")\n");
            type = json_text(topic, "type");
        }
        g_string_append_printf(out, "  %-*s  ", name_width, json_text(topic, "check"));
        if (json_get(topic, "problem"))
            g_string_append_printf(out, "%-*s  %s\n", impact_width, impact,
                                   json_text(topic, "title"));
        else
            g_string_append_printf(out, "%s\n", impact);
    }
}
