#include "map/formats/text.h"

#include "map/formats/document.h"
#include "map/formats/wording.h"
#include "sys/text.h"

#include <string.h>

/* A cell that is wider than WIDEST_COLUMN pushes its own row aside, and no other. */
enum { LINE_WIDTH = 100, WIDEST_COLUMN = 44, GAP = 2, INDENT = 2, MOST_COLUMNS = 8 };

static int column_reached(const GString *out)
{
    const char *newline = memrchr(out->str, '\n', out->len);

    return (int)g_utf8_strlen(newline ? newline + 1 : out->str, -1);
}

static void move_to(GString *out, int column)
{
    g_string_append_printf(out, "%*s", MAX(column - column_reached(out), 0), "");
}

static void end_line(GString *out)
{
    while (out->len && out->str[out->len - 1] == ' ')
        g_string_truncate(out, out->len - 1);
    g_string_append_c(out, '\n');
}

/* Each line starts where the first did, and a long one is broken after a comma. */
static void add_lines(GString *out, const char *text)
{
    int margin = column_reached(out);

    while (*text) {
        const char *end = strchrnul(text, '\n'), *comma = g_strstr_len(text, end - text, ", ");
        const char *stop = comma ? comma + 2 : end;
        int column = column_reached(out);

        if (column > margin && column + g_utf8_strlen(text, stop - text) > LINE_WIDTH) {
            end_line(out);
            move_to(out, margin + INDENT);
        }
        g_string_append_len(out, text, stop - text);
        text = stop;
        if (*text == '\n') {
            end_line(out);
            move_to(out, margin);
            text++;
        }
    }
    end_line(out);
}

static void measure(const struct table *table, int *widths, int *label_width)
{
    FOR_EACH_COLUMN (i, table) {
        widths[i] = (int)strlen(table->columns[i].heading);
        if (table->columns[i].is_long)
            *label_width = MAX(*label_width, widths[i]);
        FOR_EACH (const struct row, row, table->rows)
            if (g_utf8_strlen(row->cells[i], -1) <= WIDEST_COLUMN)
                widths[i] = MAX(widths[i], (int)g_utf8_strlen(row->cells[i], -1));
    }
}

static void add_short_cells(GString *out, const struct table *table, const int *widths,
                            const char *const *cells)
{
    int start = INDENT;

    for (unsigned i = 0; table->columns[i].heading && !table->columns[i].is_long; i++) {
        bool is_number = table->columns[i].style == CELL_NUMBER;
        bool is_last = !table->columns[i + 1].heading || table->columns[i + 1].is_long;

        move_to(out, start + (is_number ? widths[i] - (int)strlen(cells[i]) : 0));
        if (is_last)
            add_lines(out, cells[i]);
        else
            g_string_append_printf(out, "%s%*s", cells[i], GAP, "");
        start += widths[i] + GAP;
    }
}

static void add_table(GString *out, const struct table *table)
{
    int widths[MOST_COLUMNS] = {0}, label_width = 0;
    const char *headings[MOST_COLUMNS] = {0};
    bool has_numbers = false;

    measure(table, widths, &label_width);
    FOR_EACH_COLUMN (i, table) {
        headings[i] = table->columns[i].heading;
        has_numbers |= table->columns[i].style == CELL_NUMBER;
    }
    g_string_append_printf(out, "\n%s\n", table->title);
    if (has_numbers || !label_width)
        add_short_cells(out, table, widths, headings);
    FOR_EACH (const struct row, row, table->rows) {
        add_short_cells(out, table, widths, row->cells);
        FOR_EACH_COLUMN (i, table) {
            g_autofree char *label = g_ascii_strdown(headings[i], -1);

            if (!table->columns[i].is_long || !*row->cells[i])
                continue;
            g_string_append_printf(out, "%*s%-*s", 3 * INDENT, "", label_width + GAP, label);
            add_lines(out, row->cells[i]);
        }
    }
}

void map_as_text(GString *out, const struct map *map, unsigned views)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *gaps = text_printable(describe_gaps(map));
    const GPtrArray *sections = document_of(map, views, arena);

    FOR_EACH (const struct section, section, sections) {
        g_autofree char *rule = g_strnfill((size_t)g_utf8_strlen(section->title, -1), '=');

        g_string_append_printf(out, "%s%s\n%s\n", section->contract ? "\n" : "", section->title,
                               rule);
        add_lines(out, section->note);
        if (*gaps && !section->contract)
            add_lines(g_string_append(out, "The map is incomplete: "), gaps);
        FOR_EACH (const struct table, table, section->tables)
            add_table(out, table);
    }
}
