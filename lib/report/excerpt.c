#include "report/excerpt.h"

#include "report/claims.h"
#include "report/wording.h"
#include "sys/list.h"
#include "sys/text.h"

enum { LINES_PER_PLACE = 5, ENOUGH_LINES = 24, COLUMNS = 200 };

/* A minified line is shown from where the finding starts. */
static char *printable_line(const struct entry *entry, int number)
{
    g_autofree char *raw = source_line(entry->source, number);
    size_t column = number == entry->location.line ? (size_t)MAX(entry->location.column, 0) : 0;
    bool is_cut = column > COLUMNS / 2 && column <= strlen(g_strchomp(raw));
    g_autofree char *printable = text_printable(g_strchomp(raw) + (is_cut ? column - 1 : 0));
    GString *line = g_string_append(g_string_new(is_cut ? "..." : ""), printable);

    g_string_replace(line, "\t", "    ", 0);
    return g_string_free(line, false);
}

static char *clipped(const char *text)
{
    g_autofree char *start = NULL;

    if (g_utf8_strlen(text, -1) <= COLUMNS)
        return g_strdup(text);
    start = g_utf8_substring(text, 0, COLUMNS);
    return g_strconcat(start, "...", NULL);
}

char *excerpt_first_line(const struct entry *entry)
{
    if (!entry->source || entry->location.line > source_line_count(entry->source))
        return NULL;
    g_autofree char *text = printable_line(entry, entry->location.line);
    return clipped(g_strchug(text));
}

/* The lines chosen so far: a tree from line number to whether it is marked. */
static int by_number(const void *left, const void *right)
{
    return COMPARE(GPOINTER_TO_INT(left), GPOINTER_TO_INT(right));
}

static bool is_marked(GTree *chosen, int line)
{
    return g_tree_lookup(chosen, GINT_TO_POINTER(line)) != NULL;
}

static void choose(GTree *chosen, int first, int last, bool marked)
{
    for (int line = first; line <= last; line++) {
        if (!is_marked(chosen, line))
            g_tree_insert(chosen, GINT_TO_POINTER(line), GINT_TO_POINTER(marked));
    }
}

static bool has_room_for(GTree *chosen, const struct source *source, int line)
{
    return line <= source_line_count(source) && g_tree_nnodes(chosen) < ENOUGH_LINES;
}

static void choose_place(GTree *chosen, const struct source *source, int line, int end_line,
                         int context)
{
    if (!has_room_for(chosen, source, line))
        return;
    const struct span *function = source_function_at(source, line);
    int last = CLAMP(end_line, line, MIN(line + LINES_PER_PLACE - 1, source_line_count(source)));

    choose(chosen, line, last, true);
    if (function) /* what lies around the function would only distract */
        choose(chosen, MAX(line - context, function->line), MIN(last + context, function->end_line),
               false);
}

static GTree *lines_to_show(const struct entry *entry, int context)
{
    GTree *chosen = g_tree_new(by_number);
    g_autoptr(GArray) claims = claims_of(entry->record);
    g_autoptr(GPtrArray) steps = steps_of(entry);

    choose_place(chosen, entry->source, entry->location.line, entry->location.end_line, context);
    for (unsigned i = 0; i < claims->len; i++) {
        const struct claim *claim = &g_array_index(claims, struct claim, i);

        if (claim->stands && !claim->file)
            choose_place(chosen, entry->source, claim->line, claim->end_line, context);
    }
    FOR_EACH (const struct step, step, steps) {
        if (g_str_equal(step->file, entry->location.file) &&
            has_room_for(chosen, entry->source, step->line))
            choose(chosen, step->line, step->line, false);
    }
    return chosen;
}

static void remove_indent(const GPtrArray *lines)
{
    size_t indent = G_MAXSIZE;

    FOR_EACH (const struct excerpt_line, line, lines) {
        if (*line->text)
            indent = MIN(indent, strspn(line->text, " "));
    }
    FOR_EACH (struct excerpt_line, line, lines) {
        g_autofree char *indented = line->text;

        line->text = clipped(*indented ? indented + indent : "");
    }
}

static void excerpt_line_free(void *line)
{
    g_free(((struct excerpt_line *)line)->text);
    g_free(line);
}

static void add_line(GPtrArray *lines, const struct entry *entry, struct excerpt_line line)
{
    line.text = printable_line(entry, line.number);
    g_ptr_array_add(lines, g_memdup2(&line, sizeof line));
}

GPtrArray *excerpt_of(const struct entry *entry, int context)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(excerpt_line_free);
    int previous = 0;

    if (!entry->source)
        return lines;
    g_autoptr(GTree) chosen = lines_to_show(entry, context);
    for (GTreeNode *node = g_tree_node_first(chosen); node; node = g_tree_node_next(node)) {
        int number = GPOINTER_TO_INT(g_tree_node_key(node));
        int gap = previous ? number - previous - 1 : 0;

        if (gap == 1) /* the line takes no more room than a mark would */
            add_line(lines, entry, (struct excerpt_line){number - 1});
        add_line(lines, entry,
                 (struct excerpt_line){number, .marked = is_marked(chosen, number),
                                       .after_gap = gap > 1});
        previous = number;
    }
    remove_indent(lines);
    return lines;
}
