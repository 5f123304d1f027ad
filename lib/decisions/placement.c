#include "decisions/placement.h"

#include "llm/reply/quote.h"
#include "solidity/path.h"
#include "sys/error.h"
#include "sys/list.h"

/* The reasons to prefer one of several places, the weakest first. */
enum merit {
    MERIT_CONTRACT_IN_BODY = 1 << 0,
    MERIT_FUNCTION_IN_BODY = 1 << 1,
    MERIT_CONTIGUOUS = 1 << 2,
    MERIT_AUDITED = 1 << 3,
    MERIT_CONTRACT_IN_TITLE = 1 << 4,
    MERIT_FUNCTION_IN_TITLE = 1 << 5,
    MERIT_CITED_LINE = 1 << 6,
    MERIT_CITED_FILE = 1 << 7, /* for each name of the path that agrees */
};

/* A file that the write-up names, as in src/Bank.sol:14 or a link that ends in #L14-L20. */
struct citation {
    char *path;
    int line, end_line; /* 0 if not given */
};

struct candidate {
    const struct target *target;
    const struct source *source;
    size_t start, last;
    int merit;
};

struct search {
    const struct writeup *writeup;
    const GPtrArray *targets;
    char *heading; /* the title and the Location field */
    struct citation cited;
    struct candidate best, rival; /* the rival is as good, and elsewhere */
};

static int number_in(const GMatchInfo *match, int group)
{
    g_autofree char *digits = g_match_info_fetch(match, group);
    return digits ? (int)g_ascii_strtoll(digits, NULL, 10) : 0;
}

/* The first that has a line, or else the first. A link's text often lacks the line. */
static struct citation citation_in(const char *text)
{
    g_autoptr(GRegex) form =
        g_regex_new("(?<![\\w@./-])([\\w@./-]+\\.sol)\\b(?:[`*,( ]*+(?::L?|#L?|L|lines? )(\\d{1,8})"
                    "(?:C\\d+)?(?:[-–]L?(\\d{1,8}))?)?",
                    G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    struct citation cited = {0};
    for (g_regex_match(form, text, 0, &match); g_match_info_matches(match) && !cited.line;
         g_match_info_next(match, NULL)) {
        if (cited.path && !number_in(match, 2))
            continue;
        g_free(cited.path);
        cited = (struct citation){g_match_info_fetch(match, 1), number_in(match, 2),
                                  number_in(match, 3)};
    }
    return cited;
}

/* How many names two paths share at their ends. */
static int shared_names(const char *path, const char *other)
{
    g_auto(GStrv) ours = g_strsplit(path, "/", 0);
    g_auto(GStrv) theirs = g_strsplit(other, "/", 0);
    guint left = g_strv_length(ours), right = g_strv_length(theirs);
    int count = 0;
    while (left && right && g_str_equal(ours[--left], theirs[--right]))
        count++;
    return count;
}

static int file_merit(const struct search *search, const struct source *source)
{
    return search->cited.path ? MERIT_CITED_FILE * shared_names(source->path, search->cited.path)
                              : 0;
}

static bool is_word_character(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '$';
}

static bool mentions(const char *text, const struct span *span)
{
    for (const char *at = text; span && *span->name && (at = strstr(at, span->name)); at++) {
        if ((at == text || !is_word_character(at[-1])) &&
            !is_word_character(at[strlen(span->name)]))
            return true;
    }
    return false;
}

static int merit_of(const struct search *search, const struct candidate *place)
{
    const struct source *source = place->source;
    const struct span *function = source_function_around(source, place->start);
    const struct span *contract = source_contract_around(source, place->start);
    const char *body = search->writeup->body;
    int first = function ? function->line : source_line_at(source, place->start);
    int last = function ? function->end_line : source_line_at(source, place->last);
    int of_file = file_merit(search, source), line = search->cited.line;

    return of_file + (of_file && first <= line && line <= last ? MERIT_CITED_LINE : 0) +
           (source->audited ? MERIT_AUDITED : 0) +
           (mentions(search->heading, function) ? MERIT_FUNCTION_IN_TITLE : 0) +
           (mentions(search->heading, contract) ? MERIT_CONTRACT_IN_TITLE : 0) +
           (mentions(body, function) ? MERIT_FUNCTION_IN_BODY : 0) +
           (mentions(body, contract) ? MERIT_CONTRACT_IN_BODY : 0);
}

/* Two matches within one function are as good as one place. */
static bool is_same_place(const struct candidate *a, const struct candidate *b)
{
    const struct span *function = source_function_around(a->source, a->start);
    return g_str_equal(a->source->path, b->source->path) &&
           (a->start == b->start ||
            (function && function->start <= b->start && b->start < function->end));
}

static void consider(struct search *search, struct candidate place)
{
    place.merit += merit_of(search, &place);
    if (!search->best.source || place.merit > search->best.merit) {
        search->best = place;
        search->rival.source = NULL;
    } else if (place.merit == search->best.merit && !is_same_place(&search->best, &place)) {
        search->rival = place;
    }
}

/* Without what auditors add to code: arrows, a line that names the file, a diff's new lines. */
static char *bare_code(const char *block)
{
    g_autoptr(GRegex) marks =
        g_regex_new("^(?:\\+|@@|--- |[ \\t]*+File:).*+|^-|^[ \\t]*+(?:\\d++:?[ \\t]*+)?"
                    "(?:@>++|>>++|-->|=>|👉)|(?:<@|<<++|<--++)[ \\t]*+$",
                    G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_literal(marks, block, -1, 0, "", 0, NULL);
}

static void find_quote(struct search *search, const struct quote *quote)
{
    FOR_EACH (const struct target, target, search->targets) {
        FOR_EACH (const struct source, source, target->sources) {
            g_autoptr(GArray) matches = quote_find(quote, source);
            for (guint i = 0; i < matches->len; i++) {
                struct quote_match match = g_array_index(matches, struct quote_match, i);
                consider(search, (struct candidate){target, source, match.start, match.last,
                                                    match.contiguous ? MERIT_CONTIGUOUS : 0});
            }
        }
    }
}

/* The first block that is in the sources: the others are a test, the fix, or code on the way. */
static void find_code(struct search *search)
{
    FOR_EACH (const char, block, search->writeup->blocks) {
        g_autofree char *code = bare_code(block);
        g_autoptr(Quote) quote = code && !search->best.source ? quote_new(code) : NULL;
        if (quote)
            find_quote(search, quote);
    }
}

static void find_cited_line(struct search *search)
{
    const struct citation *cited = &search->cited;
    FOR_EACH (const struct target, target, search->targets) {
        FOR_EACH (const struct source, source, target->sources) {
            int count = source_line_count(source);
            if (!cited->line || cited->line > count || !file_merit(search, source))
                continue;
            size_t start = source_offset_at(source, cited->line, 1);
            start += strspn(source->text + start, " \t");
            size_t last = source_offset_at(source, CLAMP(cited->end_line, cited->line, count), 1);
            consider(search, (struct candidate){target, source, start, MAX(start, last)});
        }
    }
}

/* A word of a title may be plain English, unless it is marked as code or its contract is named. */
static bool names_function(const struct search *search, const struct span *function)
{
    g_autofree char *quoted = g_strconcat("`", function->name, "`", NULL);
    g_autofree char *called = g_strconcat(function->name, "(", NULL);
    g_autofree char *declared = g_strconcat("function ", called, NULL);
    if (!mentions(search->heading, function))
        return search->writeup->blocks->len && strstr(search->writeup->blocks->pdata[0], declared);
    return mentions(search->heading, function->contract) || strstr(search->heading, quoted) ||
           strstr(search->heading, called) || strstr(search->writeup->body, declared);
}

static void find_named_function(struct search *search)
{
    FOR_EACH (const struct target, target, search->targets) {
        FOR_EACH (const struct source, source, target->sources) {
            FOR_EACH (const struct span, function, source->functions) {
                bool has_body = source->text[function->end - 1] == '}';
                if (source->audited && has_body && names_function(search, function))
                    consider(search,
                             (struct candidate){target, source, function->start, function->start});
            }
        }
    }
}

static struct location location_of(const struct candidate *place)
{
    const struct source *source = place->source;
    const struct span *function = source_function_around(source, place->start);
    const struct span *contract = source_contract_around(source, place->start);
    return (struct location){.file = source->path,
                             .line = source_line_at(source, place->start),
                             .end_line = source_line_at(source, place->last),
                             .contract = contract ? contract->name : NULL,
                             .function = function ? function->name : NULL,
                             .column = source_column_at(source, place->start)};
}

/* Whether the code was found. A Location field with a line has the last word. */
static bool search_all(struct search *search)
{
    if (search->cited.line && strstr(search->writeup->place, search->cited.path))
        find_cited_line(search);
    if (!search->best.source)
        find_code(search);
    if (search->best.source)
        return true;
    find_cited_line(search);
    if (!search->best.source)
        find_named_function(search);
    return false;
}

bool place_writeup(const struct writeup *writeup, const GPtrArray *targets,
                   struct placement *placement, GError **error)
{
    g_autofree char *heading = g_strjoin("\n", writeup->place, writeup->title, NULL);
    g_autofree char *all = g_strjoin("\n", heading, writeup->body, NULL);
    bool cites_in_field = strstr(writeup->place, ".sol");
    struct search search = {writeup, targets, heading,
                            citation_in(cites_in_field ? writeup->place : all)};
    bool has_code = search_all(&search);
    g_free(search.cited.path);

    if (!search.best.source)
        return fail(error, writeup->blocks->len ? "its code is not in the sources"
                                                : "it names no line or function of the sources");
    struct location location = location_of(&search.best);
    if (search.rival.source)
        return fail(error, "it fits both %s:%d and %s:%d", location.file, location.line,
                    search.rival.source->path, location_of(&search.rival).line);
    *placement =
        (struct placement){search.best.target, location, !has_code && writeup->blocks->len};
    return true;
}
