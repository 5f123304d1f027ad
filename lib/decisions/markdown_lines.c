#include "decisions/markdown_lines.h"

#include "sys/text.h"

#include <string.h>

enum { CODE_INDENT = 4, SHORTEST_RULE = 3, DEEPEST_LEVEL = 6 };

static const char *after_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

static bool is_indented(const char *text)
{
    return *text == '\t' || strspn(text, " ") >= CODE_INDENT;
}

static size_t run_length(const char *text)
{
    return strspn(text, (char[]){*text, '\0'});
}

static bool is_rule(const char *text, const char *marks)
{
    return *text && strchr(marks, *text) && run_length(text) >= SHORTEST_RULE &&
           !*after_spaces(text + run_length(text));
}

static bool opens_fence(const char *text)
{
    return *text && strchr("`~", *text) && run_length(text) >= SHORTEST_RULE &&
           !strchr(text + run_length(text), '`');
}

static bool closes_fence(const char *text, const char *fence)
{
    return *text == *fence && is_rule(text, "`~") && run_length(text) >= run_length(fence);
}

static int front_matter_length(char **texts)
{
    if (!texts[0] || !texts[1] || !is_rule(texts[0], "-") ||
        !g_regex_match_simple("^[\\w-]+:", texts[1], 0, 0))
        return 0;
    for (int end = 1; texts[end]; end++) {
        if (is_rule(texts[end], "-"))
            return end + 1;
    }
    return 0;
}

static struct markdown_line line_outside_fences(const char *text, enum line_kind before)
{
    const char *start = after_spaces(text);
    size_t level = strspn(start, "#");
    if (!*start)
        return (struct markdown_line){LINE_BLANK, text};
    if (opens_fence(start))
        return (struct markdown_line){LINE_FENCE, text};
    if (is_indented(text))
        return (struct markdown_line){before == LINE_TEXT ? LINE_TEXT : LINE_CODE, text};
    if (level > 0 && level <= DEEPEST_LEVEL && g_ascii_isspace(start[level]))
        return (struct markdown_line){LINE_HEADING, text, (int)level};
    return (struct markdown_line){is_rule(start, "-=*_") ? LINE_RULE : LINE_TEXT, text};
}

/* Whoever marks headings with # means a row of dashes as a separator. */
static void find_underlined_headings(GArray *lines, const char *marks)
{
    for (guint i = 0; i + 1 < lines->len; i++) {
        struct markdown_line *line = &g_array_index(lines, struct markdown_line, i);
        if (line->kind == LINE_TEXT && is_rule(line[1].text, marks) &&
            (i == 0 || line[-1].kind != LINE_TEXT))
            *line = (struct markdown_line){LINE_HEADING, line->text, *line[1].text == '=' ? 1 : 2};
    }
}

GArray *markdown_lines(char **texts)
{
    GArray *lines = g_array_new(false, false, sizeof(struct markdown_line));
    struct markdown_line line = {LINE_BLANK};
    const char *fence = NULL;
    bool has_hashes = false;
    for (int i = 0, front = front_matter_length(texts); texts[i]; i++) {
        const char *start = after_spaces(texts[i]);
        if (i < front)
            line = (struct markdown_line){LINE_FRONT_MATTER, texts[i]};
        else if (fence)
            line = (struct markdown_line){closes_fence(start, fence) ? LINE_FENCE : LINE_CODE,
                                          texts[i]};
        else
            line = line_outside_fences(texts[i], line.kind);
        if (line.kind == LINE_FENCE)
            fence = fence ? NULL : start;
        has_hashes |= line.kind == LINE_HEADING;
        g_array_append_val(lines, line);
    }
    find_underlined_headings(lines, has_hashes ? "=" : "=-");
    return lines;
}

char *heading_words(const struct markdown_line *heading)
{
    const char *start = after_spaces(heading->text);
    char *words = text_one_line(start + strspn(start, "#"));
    char *last = strrchr(g_strstrip(words), ' ');
    if (last && !last[1 + strspn(last + 1, "#")])
        *last = '\0';
    return words;
}
