#include "stream/explanation.h"

#include "stream/record.h"
#include "sys/error.h"

#include <string.h>

struct part {
    const char *name;
    const char **text;
};

/* Each list of parts ends with one that has no name. */
static bool fill_part(const struct part *parts, const char *name, const char *text, GError **error)
{
    while (parts->name && g_ascii_strcasecmp(parts->name, name) != 0)
        parts++;
    if (!parts->name)
        return fail(error, "'%s' is not a part of a check's description", name);
    if (*parts->text)
        return fail(error, "'%s' is given twice", name);
    *parts->text = text;
    return true;
}

static bool are_filled(const struct part *parts, GError **error)
{
    for (; parts->name; parts++) {
        if (!*parts->text || !**parts->text)
            return fail(error, "'%s' is missing or empty", parts->name);
    }
    return true;
}

/* Ends `text` at the first `mark`, and gives what follows the mark, or NULL if there is none. */
static char *cut_at(char *text, const char *mark)
{
    char *found = strstr(text, mark);
    if (!found)
        return NULL;
    *found = '\0';
    return found + strlen(mark);
}

static char *join_lines(char *text)
{
    char *kept = g_strstrip(text);
    for (const char *at = text; *at; at++) {
        if (!g_ascii_isspace(*at))
            *kept++ = *at;
        else if (kept[-1] != ' ')
            *kept++ = ' ';
    }
    *kept = '\0';
    return text;
}

/* The code in a fenced block, or NULL if the text is anything else. */
static char *fenced_code(char *text)
{
    if (!g_str_has_prefix(g_strstrip(text), "```") || !g_str_has_suffix(text, "\n```"))
        return NULL;
    *strrchr(text, '\n') = '\0';
    return cut_at(text, "\n");
}

static bool read_front_matter(char *text, struct explanation *explanation, GError **error)
{
    const struct part fields[] = {
        {"title", &explanation->title},
        {"type", &explanation->type},
        {"impact", &explanation->impact},
        {0},
    };
    for (char *line; (line = strsep(&text, "\n"));) {
        char *value = cut_at(line, ":");
        if ((value || *g_strstrip(line)) &&
            !fill_part(fields, g_strstrip(line), value ? g_strstrip(value) : "", error))
            return false;
    }
    if (!are_filled(fields, error))
        return false;
    return impact_named(explanation->impact) != IMPACT_UNKNOWN ||
           fail(error, "the impact must be critical, high, medium, low or informational");
}

static bool read_sections(char *text, struct explanation *explanation, GError **error)
{
    const struct part sections[] = {
        {"What is wrong", &explanation->problem},     {"Example", &explanation->example},
        {"The attack", &explanation->attack},         {"The fix", &explanation->fix},
        {"What it cannot see", &explanation->limits}, {0},
    };
    char *next = cut_at(text, "\n## ");
    if (*g_strstrip(text))
        return fail(error, "there is text before the first '## ' heading");

    while (next) {
        char *heading = next;
        next = cut_at(heading, "\n## ");
        char *body = cut_at(heading, "\n");
        bool is_code = g_ascii_strcasecmp(g_strstrip(heading), "Example") == 0;

        if (body && !(body = is_code ? fenced_code(body) : join_lines(body)))
            return fail(error, "the example must be one block of code between ``` lines");
        if (!fill_part(sections, heading, body ? body : "", error))
            return false;
    }
    return are_filled(sections, error);
}

bool explanation_parse(GString *text, struct explanation *explanation, GError **error)
{
    *explanation = (struct explanation){0};
    if (!g_utf8_validate_len(text->str, text->len, NULL))
        return fail(error, "it is not UTF-8 text");
    g_string_replace(text, "\r\n", "\n", 0);

    char *front = text->str + (g_str_has_prefix(text->str, "\xEF\xBB\xBF") ? 3 : 0);
    char *body = g_str_has_prefix(front, "---") ? cut_at(front + 3, "\n---") : NULL;
    if (!body)
        return fail(error, "it must begin with a title, a type and an impact between --- lines");
    return read_front_matter(front + 3, explanation, error) &&
           read_sections(body, explanation, error);
}
