#include "map/formats/markdown.h"

#include "map/formats/document.h"
#include "map/formats/wording.h"
#include "sys/text.h"

#include <string.h>

/* An underscore within a word is no markup, and names have many. */
static void add_words(GString *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        bool is_inner = at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        bool ends_www = at - text >= 3 && g_ascii_strncasecmp(at - 3, "www.", 4) == 0;

        if (strchr("\\`*[<>&|~#$@", *at) || (*at == '_' && !is_inner) || ends_www ||
            g_str_has_prefix(at, "://"))
            g_string_append_c(out, '\\');
        if (*at == '\n')
            g_string_append(out, "<br>");
        else
            g_string_append_c(out, *at);
    }
}

/* In a table a bar needs its backslash even within code. What could end the code early is words. */
static void add_code(GString *out, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line; line++) {
        g_autoptr(GString) code = g_string_new(*line);

        g_string_append(out, line == lines ? "" : "<br>");
        g_string_replace(code, "|", "\\|", 0);
        if (!**line || strpbrk(*line, "`\\"))
            add_words(out, *line);
        else
            g_string_append_printf(out, "`%s`", code->str);
    }
}

static void add_cell(GString *out, const char *text, enum cell_style style)
{
    g_auto(GStrv) parts = g_strsplit(text, "`", style == CELL_PROSE ? -1 : 1);

    for (unsigned i = 0; parts[i]; i++)
        (style == CELL_CODE || style == CELL_BRIEF || i % 2 ? add_code : add_words)(out, parts[i]);
}

static void add_table(GString *out, const struct table *table, const char *level)
{
    add_words(g_string_append(out, level), table->title);
    g_string_append(out, "\n\n");
    FOR_EACH_COLUMN (i, table)
        g_string_append_printf(out, "| %s ", table->columns[i].heading);
    g_string_append(out, "|\n");
    FOR_EACH_COLUMN (i, table)
        g_string_append(out, table->columns[i].style == CELL_NUMBER ? "| --: " : "| --- ");
    g_string_append(out, "|\n");
    FOR_EACH (const struct row, row, table->rows) {
        FOR_EACH_COLUMN (i, table) {
            g_string_append(out, "| ");
            add_cell(out, row->cells[i], table->columns[i].style);
            g_string_append_c(out, ' ');
        }
        g_string_append(out, "|\n");
    }
}

void map_as_markdown(GString *out, const struct map *map, unsigned views)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *gaps = text_printable(describe_gaps(map));
    const GPtrArray *sections = document_of(map, views, arena);

    FOR_EACH (const struct section, section, sections) {
        add_words(g_string_append(out, section->contract ? "\n## " : "# "), section->title);
        add_words(g_string_append(out, section->contract ? "\n\nIn " : "\n\n"), section->note);
        if (*gaps && !section->contract)
            add_words(g_string_append(out, "\n\n**The map is incomplete:** "), gaps);
        g_string_append_c(out, '\n');
        FOR_EACH (const struct table, table, section->tables)
            add_table(out, table, section->contract ? "\n### " : "\n## ");
    }
}
