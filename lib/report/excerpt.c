#include "report/excerpt.h"

#include "report/claims.h"
#include "sys/list.h"
#include "sys/text.h"

enum { LINES_PER_CLAIM = 5, PLACES = 6, COLUMNS = 200 };

static char *printable_line(const struct source *source, int number)
{
    g_autofree char *raw = source_line(source, number);
    g_autofree char *printable = text_printable(g_strchomp(raw));
    GString *line = g_string_new(printable);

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
    g_autofree char *text = printable_line(entry->source, entry->location.line);
    return clipped(g_strchug(text));
}

struct place {
    int first, last;
};

static int by_first_line(const void *left, const void *right)
{
    return ((const struct place *)left)->first - ((const struct place *)right)->first;
}

static void add_place(GArray *places, const struct source *source, int line, int end_line)
{
    if (line < 1 || line > source_line_count(source) || places->len == PLACES)
        return;
    for (unsigned i = 0; i < places->len; i++) {
        if (g_array_index(places, struct place, i).first == line)
            return;
    }
    int limit = MIN(line + LINES_PER_CLAIM - 1, source_line_count(source));
    struct place place = {line, CLAMP(end_line, line, limit)};
    g_array_append_val(places, place);
}

static GArray *places_of(const struct entry *entry, const struct source *source)
{
    GArray *places = g_array_new(false, false, sizeof(struct place));
    g_autoptr(GArray) claims = claims_of(entry->record);

    add_place(places, source, entry->location.line, entry->location.end_line);
    for (unsigned i = 0; i < claims->len; i++) {
        const struct claim *claim = &g_array_index(claims, struct claim, i);

        if (claim->stands)
            add_place(places, source, claim->line, claim->end_line);
    }
    g_array_sort(places, by_first_line);
    return places;
}

static bool is_within(const GArray *places, int line)
{
    for (unsigned i = 0; i < places->len; i++) {
        struct place place = g_array_index(places, struct place, i);

        if (place.first <= line && line <= place.last)
            return true;
    }
    return false;
}

/* Only the place's own function gives context: what is around it would only distract. */
static struct place with_context(struct place place, const struct source *source, int context)
{
    const struct span *function = source_function_at(source, place.first);

    if (!function)
        return place;
    return (struct place){MAX(place.first - context, function->line),
                          MAX(place.last, MIN(place.last + context, function->end_line))};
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

GPtrArray *excerpt_of(const struct entry *entry, int context)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(excerpt_line_free);
    const struct source *source = entry->source;
    int previous = 0;

    if (!source)
        return lines;
    g_autoptr(GArray) places = places_of(entry, source);
    for (unsigned i = 0; i < places->len; i++) {
        struct place shown = with_context(g_array_index(places, struct place, i), source, context);
        /* A gap of one line takes as much room as the line. */
        int first = previous && shown.first <= previous + 2 ? previous + 1 : shown.first;

        for (int number = first; number <= shown.last; number++) {
            struct excerpt_line line = {
                .number = number,
                .text = printable_line(source, number),
                .marked = is_within(places, number),
                .after_gap = previous && number > previous + 1,
            };
            g_ptr_array_add(lines, g_memdup2(&line, sizeof line));
            previous = number;
        }
    }
    remove_indent(lines);
    return lines;
}
