#include "llm/reply/ground.h"

#include "llm/reply/quote.h"
#include "sys/list.h"

/* The reasons to prefer one of several places with the same code, the weakest first. */
enum merit {
    MERIT_CONTIGUOUS = 1,
    MERIT_NAMED_FUNCTION = 2,
    MERIT_ONE_FUNCTION = 4,
    MERIT_AUDITED = 8,
    MERIT_NAMED_BASENAME = 16,
    MERIT_NAMED_PATH = 32,
};

static bool ends_in_path(const char *path, const char *tail)
{
    size_t rest = strlen(path) - strlen(tail);
    return *tail && g_str_has_suffix(path, tail) && (rest == 0 || path[rest - 1] == '/');
}

static int file_merit(const struct source *source, const char *file)
{
    const char *basename = strrchr(file, '/') ? strrchr(file, '/') + 1 : file;
    int merit = source->audited ? MERIT_AUDITED : 0;

    if (ends_in_path(source->path, basename))
        merit |= MERIT_NAMED_BASENAME;
    if (g_str_equal(source->name, file) || g_str_equal(source->path, file))
        merit |= MERIT_NAMED_PATH;
    return merit;
}

/* Models also write "Bank.withdraw(uint256)" and "function withdraw". */
static bool names_function(const char *words, const struct span *span)
{
    g_autofree char *head = g_strchomp(g_strndup(words, strcspn(words, "(")));
    const char *name = head + strlen(head);

    while (name > head && !strchr(" .:", name[-1]))
        name--;
    return span && span->kind == SPAN_FUNCTION && g_str_equal(span->name, name);
}

static int match_merit(const struct source *source, struct quote_match match, const char *named)
{
    const struct span *function = source_function_around(source, match.start);
    int merit = match.contiguous ? MERIT_CONTIGUOUS : 0;

    if (names_function(named, function))
        merit |= MERIT_NAMED_FUNCTION;
    if (match.contiguous || (function && match.last < function->end))
        merit |= MERIT_ONE_FUNCTION;
    return merit;
}

/* The offset tells apart the functions that share a line. */
static struct place place_at(const struct source *source, size_t offset, bool exists)
{
    int line = source_line_at(source, offset);

    return (struct place){source,
                          line,
                          line,
                          exists,
                          source_column_at(source, offset),
                          source_contract_around(source, offset),
                          source_function_around(source, offset)};
}

static struct place place_on_line(const struct source *source, int line, bool exists)
{
    return (struct place){source,
                          line,
                          line,
                          exists,
                          0,
                          source_contract_at(source, line),
                          source_function_at(source, line)};
}

/* A quote may join two functions; the finding is in the first. */
static struct place place_of_match(const struct source *source, struct quote_match match)
{
    struct place place = place_at(source, match.start, true);

    place.end_line = source_line_at(source, match.last);
    if (place.function)
        place.end_line = MIN(place.end_line, place.function->end_line);
    return place;
}

static struct place by_quote(const struct target *target, const struct stated_location *said)
{
    g_autoptr(Quote) quote = quote_new(said->quote);
    struct place best = {0};
    int best_merit = -1;

    FOR_EACH (const struct source, source, target->sources) {
        g_autoptr(GArray) matches = quote ? quote_find(quote, source) : NULL;

        for (guint i = 0; matches && i < matches->len; i++) {
            struct quote_match seen = g_array_index(matches, struct quote_match, i);
            int merit = file_merit(source, said->file) + match_merit(source, seen, said->function);
            int line = source_line_at(source, seen.start);
            bool nearer = ABS(line - said->line) < ABS(best.line - said->line);

            if (merit > best_merit || (merit == best_merit && nearer)) {
                best = place_of_match(source, seen);
                best_merit = merit;
            }
        }
    }
    return best;
}

/* The model's own line, moved into the function that it names. */
static struct place by_name(const struct target *target, const struct stated_location *said)
{
    const struct source *file = NULL;
    FOR_EACH (const struct source, source, target->sources)
        if (source->audited &&
            (!file || file_merit(source, said->file) > file_merit(file, said->file)))
            file = source;
    if (!file)
        return (struct place){0};

    bool is_named = !*said->file || file_merit(file, said->file) > MERIT_AUDITED;
    int line = CLAMP(said->line, 1, MAX(source_line_count(file), 1));
    const struct span *function = source_function_at(file, line);

    if (names_function(said->function, function))
        return place_on_line(file, line, is_named);
    FOR_EACH (const struct span, span, file->spans)
        if (names_function(said->function, span))
            return place_at(file, span->start, is_named);
    return place_on_line(file, line, is_named && !*said->function && line == said->line);
}

struct place ground(const struct target *target, const struct stated_location *said)
{
    struct place place = by_quote(target, said);
    if (!place.exists) {
        place = by_name(target, said);
        place.exists &= !*said->quote;
    }
    return place;
}
