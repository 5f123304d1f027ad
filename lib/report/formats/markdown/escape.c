#include "report/formats/markdown/escape.h"

#include "sys/text.h"

/* Two spaces at the end of a line keep the break. */
#define LINE_BREAK "  \n"

/* Whether the character at `at` could open markup, a link, a formula or a list. */
static bool is_markup(const char *text, const char *at)
{
    if (*at == '_')
        return at == text || !g_ascii_isalnum(at[-1]) || !g_ascii_isalnum(at[1]);
    if (strchr("\\`*[<>&|~#$@", *at) || g_str_has_prefix(at, "://"))
        return true;
    if (*at == '.' && at - text >= 3 && g_ascii_strncasecmp(at - 3, "www", 3) == 0)
        return true;
    return strchr("-+=:.)", *at) && at == text + strspn(text, "0123456789");
}

void markdown_text(GString *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        if (is_markup(text, at))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
}

void markdown_untrusted(GString *out, const char *text)
{
    g_autofree char *line = text_one_line(text);

    markdown_text(out, line);
}

void markdown_prose(GString *out, const char *text)
{
    g_autofree char *line = text_one_line(text);
    char *rest = line;

    for (char *open, *close; (open = strchr(rest, '`')) && (close = strchr(open + 1, '`')) &&
                             close > open + 1 && close[1] != '`';
         rest = close + 1) {
        *open = *close = '\0';
        markdown_text(out, rest);
        g_string_append_printf(out, "`%s`", open + 1);
    }
    markdown_text(out, rest);
}

void markdown_lines_of(GString *out, const char *text, void (*add_line)(GString *, const char *),
                       const char *line_break)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line; line++)
        add_line(g_string_append(out, line == lines ? "" : line_break), *line);
}

void markdown_item(GString *out, const char *label, const char *text)
{
    if (!text)
        return;
    g_string_append_printf(out, "- **%s:** ", label);
    markdown_lines_of(out, text, markdown_text, LINE_BREAK "  ");
    g_string_append_c(out, '\n');
}

void markdown_paragraph(GString *out, const char *lead, const char *text)
{
    if (!text || !*text)
        return;
    g_string_append(out, lead);
    markdown_prose(out, text);
    g_string_append(out, "\n\n");
}

void markdown_description(GString *out, const char *lead, const char *text)
{
    if (!*text)
        return;
    markdown_lines_of(g_string_append(out, lead), text, markdown_prose, LINE_BREAK);
    g_string_append(out, "\n\n");
}

/* A table is cut into cells before code is looked for, so a bar would end even that. */
void markdown_cell(GString *out, const char *text)
{
    (strchr(text, '|') ? markdown_untrusted : markdown_prose)(out, text);
}

/* The fence is longer than any run of backquotes in the code, so the code cannot close it. */
void markdown_solidity(GString *out, const char *code)
{
    g_autoptr(GString) fence = g_string_new("```");

    while (strstr(code, fence->str))
        g_string_append(fence, "```");
    g_string_append_printf(out, "%ssolidity\n%s\n%s\n\n", fence->str, code, fence->str);
}
