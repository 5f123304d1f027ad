#include "report/formats/markdown/writeup.h"

#include "decisions/markdown_lines.h"
#include "sys/text.h"

enum { TOP_LEVEL = 4, DEEPEST_LEVEL = 6 };

/* The end of the code span that starts at `at`, or of its backquotes if nothing closes them. */
static const char *span_end(const char *at)
{
    size_t length = strspn(at, "`");

    for (const char *close = at + length; (close = strchr(close, '`'));
         close += strspn(close, "`")) {
        if (strspn(close, "`") == length)
            return close + length;
    }
    return at + length;
}

static bool opens_tag(const char *at)
{
    return *at == '<' && at[1] && (g_ascii_isalpha(at[1]) || strchr("/!?", at[1])) &&
           !g_regex_match_simple("^<https?://[^\\s<>]*>", at, 0, 0);
}

static void add_line(GString *out, const char *text)
{
    for (const char *at = text, *end; *at; at = end) {
        end = *at == '`' ? span_end(at) : *at == '\\' && at[1] ? at + 2 : at + 1;
        if (opens_tag(at))
            g_string_append_c(out, '\\');
        g_string_append_len(out, at, end - at);
    }
}

static int top_level_of(const GArray *lines)
{
    int top = TOP_LEVEL;

    for (unsigned i = 0; i < lines->len; i++) {
        const struct markdown_line *line = &g_array_index(lines, struct markdown_line, i);

        top = line->kind == LINE_HEADING ? MIN(top, line->level) : top;
    }
    return top;
}

static void add_heading(GString *out, const struct markdown_line *heading, int top)
{
    g_autofree char *words = heading_words(heading);

    g_string_append_printf(out, "%.*s ", MIN(heading->level - top + TOP_LEVEL, DEEPEST_LEVEL),
                           "######");
    add_line(out, words);
}

void markdown_writeup(GString *out, const char *text)
{
    g_autofree char *printable = g_strchomp(text_printable(text));
    g_autofree char **texts = text_cut_lines(printable);
    g_autoptr(GArray) lines = markdown_lines(texts);
    const char *fence = NULL;
    int top = top_level_of(lines);

    for (unsigned i = 0; i < lines->len; i++) {
        const struct markdown_line *line = &g_array_index(lines, struct markdown_line, i);

        if (line->kind == LINE_FENCE)
            fence = fence ? NULL : line->text;
        if (line->kind == LINE_HEADING)
            add_heading(out, line, top);
        else if (line->kind == LINE_RULE) /* under a line of text it would make a heading */
            g_string_append(out, i > 0 && line[-1].kind == LINE_HEADING ? "" : "***");
        else if (line->kind == LINE_FENCE || line->kind == LINE_CODE)
            g_string_append(out, line->text);
        else
            add_line(out, line->text);
        g_string_append_c(out, '\n');
    }
    if (fence)
        g_string_append_printf(out, "%.*s\n", (int)strspn(fence, " \t`~"), fence);
    g_string_append_c(out, '\n');
}
