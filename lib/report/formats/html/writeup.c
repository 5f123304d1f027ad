#include "report/formats/html/writeup.h"

#include "decisions/markdown_lines.h"
#include "report/formats/html/markup.h"
#include "sys/text.h"

/* Blocks do not nest: a list within a list keeps its marks and its indent, as text. */
enum block { NO_BLOCK, PARAGRAPH, QUOTE, BULLETS, NUMBERS, TABLE, CODE };

static const struct {
    const char *open, *close;
} tags[] = {
    [NO_BLOCK] = {"", ""},
    [PARAGRAPH] = {"<p>", "</p>"},
    [QUOTE] = {"<blockquote>", "</blockquote>"},
    [BULLETS] = {"<ul>", "</ul>"},
    [NUMBERS] = {"<ol>", "</ol>"},
    [TABLE] = {"<table>", "</table>"},
    [CODE] = {"<pre class=listing><code>", "</code></pre>"},
};

struct writer {
    GString *out;
    enum block block;
};

/* Returns whether the block is new. */
static bool enter(struct writer *writer, enum block block)
{
    if (writer->block == block)
        return false;
    g_string_append(g_string_append(writer->out, tags[writer->block].close), tags[block].open);
    writer->block = block;
    return true;
}

/* A single star between spaces or letters is a product, and underscores are parts of names. */
static void put_inline(GString *out, const char *text)
{
    static const char *const elements[] = {NULL, "code", "b", "i"};
    static GRegex *spans;
    g_autoptr(GMatchInfo) match = NULL;
    int copied = 0, start, end;

    if (!spans)
        spans = g_regex_new("`([^`]+)`|\\*\\*([^\\s*].{0,500}?)\\*\\*(?!\\w)|"
                            "(?<![\\w*])\\*([^\\s*][^*`]{0,500})(?<!\\s)\\*(?![\\w*])",
                            0, 0, NULL);
    for (g_regex_match(spans, text, 0, &match);
         g_match_info_fetch_pos(match, 0, &start, &end) && g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        int group = g_match_info_get_match_count(match) - 1;
        g_autofree char *before = g_strndup(text + copied, start - copied);
        g_autofree char *inside = g_match_info_fetch(match, group);

        page_put(out, "%s<%s>", before, elements[group]);
        if (group == 1)
            page_put(out, "%s", inside);
        else
            put_inline(out, inside);
        page_put(out, "</%s>", elements[group]);
        copied = end;
    }
    page_put(out, "%s", text + copied);
}

static void put_row(struct writer *writer, const char *text)
{
    const char *tag = enter(writer, TABLE) ? "th" : "td";
    g_auto(GStrv) cells = g_regex_split_simple("\\s*(?<!\\\\)\\|\\s*", text + 1, 0, 0);

    if (!text[strspn(text, "|:- ")])
        return;
    page_put(writer->out, "<tr>");
    for (char **cell = cells; *cell && (**cell || cell[1]); cell++) {
        page_put(writer->out, "<%s>", tag);
        put_inline(writer->out, g_strstrip(*cell));
    }
}

static void put_text(struct writer *writer, const char *text)
{
    size_t digits = strspn(text, "0123456789");

    if (*text == '|') {
        put_row(writer, text);
    } else if (strchr("-*+", *text) && text[1] == ' ') {
        enter(writer, BULLETS);
        put_inline(g_string_append(writer->out, "<li>"), text + 2);
    } else if (digits > 0 &&
               (g_str_has_prefix(text + digits, ". ") || g_str_has_prefix(text + digits, ") "))) {
        enter(writer, NUMBERS);
        g_string_append_printf(writer->out, "<li value=%.*s>", (int)digits, text);
        put_inline(writer->out, text + digits + 2);
    } else {
        bool goes_on = writer->block >= PARAGRAPH && writer->block <= NUMBERS;

        if (!enter(writer, *text == '>' ? QUOTE : goes_on ? writer->block : PARAGRAPH))
            g_string_append_c(writer->out, '\n');
        put_inline(writer->out, *text == '>' ? text + 1 + (text[1] == ' ') : text);
    }
}

static void put_heading(GString *out, const struct markdown_line *heading)
{
    g_autofree char *words = heading_words(heading);

    put_inline(g_string_append(out, "<h4>"), words);
    page_put(out, "</h4>");
}

void html_writeup(GString *out, const char *text)
{
    g_autofree char *printable = text_printable(text);
    g_autofree char **texts = text_cut_lines(printable);
    g_autoptr(GArray) lines = markdown_lines(texts);
    struct writer writer = {out, NO_BLOCK};

    page_put(out, "<div class=writeup>");
    for (unsigned i = 0; i < lines->len; i++) {
        const struct markdown_line *line = &g_array_index(lines, struct markdown_line, i);

        if (line->kind == LINE_CODE) {
            enter(&writer, CODE);
            page_put(out, "%s\n", line->text);
        } else if (line->kind == LINE_TEXT || (line->kind == LINE_FRONT_MATTER && *line->text)) {
            put_text(&writer, line->text);
        } else {
            enter(&writer, NO_BLOCK);
        }
        if (line->kind == LINE_HEADING)
            put_heading(out, line);
        if (line->kind == LINE_RULE && (i == 0 || line[-1].kind != LINE_HEADING))
            page_put(out, "<hr>");
    }
    enter(&writer, NO_BLOCK);
    page_put(out, "</div>");
}
