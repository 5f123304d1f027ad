#include "decisions/writeup.h"

#include "decisions/markdown_lines.h"
#include "rag/document.h"
#include "stream/taxonomy.h"
#include "sys/text.h"

#define IMPACT_WORD "(?:critical|high|medium|low|informational|info|gas)"

enum pattern { LABEL, GROUP, IMPACT, LONE_IMPACT, FIELD, PATTERN_COUNT };

static const char *const PATTERNS[] = {
    /* "[H-01] ", "M-2: ", "[High] " or "Low: ", and the title. */
    [LABEL] = "^(?|\\\\?\\[(" IMPACT_WORD "|[CHMLIG](?=-?\\d))-?\\d*\\\\?\\]|([CHMLIG])-\\d+\\b|"
              "(" IMPACT_WORD ")(?:-\\d+\\b|(?=:| [-–—] )))[\\s:.–—-]*+(.+)",
    /* A heading that orders a report. */
    [GROUP] = "^(?:[\\W\\d]*+(?:" IMPACT_WORD "|additional|appendix|audit|contents|disclaimer|"
              "findings|introduction|issues|manual|my|notes|of|other|our|overview|own|report|"
              "review|risk|scope|security|severity|table)\\b)++[\\W\\d]*$",
    [IMPACT] = "^[\\W\\d]*+(critical|high|medium|med|low|informational|info|gas|major|minor)\\b",
    [LONE_IMPACT] = "^\\W*+(" IMPACT_WORD ")(?: risk| severity)?\\W*$",
    /* "Type: x", "- **Type**: x" or "| Type | x |". */
    [FIELD] = "^[\\s>|*_#+-]*+(title|severity|impact|risk|type|category|location|file|context)"
              "[\\s*_]*+[:|][\\s*_]*+(.+)",
};

/* The text of a group of the pattern, or NULL if the pattern does not match. */
static char *capture(enum pattern pattern, const char *text, int group)
{
    static GRegex *compiled[PATTERN_COUNT];
    if (!compiled[pattern])
        compiled[pattern] = g_regex_new(PATTERNS[pattern], G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(compiled[pattern], text, 0, &match) ? g_match_info_fetch(match, group)
                                                             : NULL;
}

static bool matches(enum pattern pattern, const char *text)
{
    g_autofree char *whole = capture(pattern, text, 0);
    return whole != NULL;
}

static enum impact impact_in(enum pattern pattern, const char *text)
{
    static const char initials[] = "ILMHC";
    g_autofree char *word = text ? capture(pattern, text, 1) : NULL;
    if (!word || word[1])
        return taxonomy_impact_spelled(word);
    const char *initial = strchr(initials, g_ascii_toupper(*word));
    return initial ? (enum impact)(initial - initials) : IMPACT_INFORMATIONAL;
}

/* The lines from `start` up to `end`. */
struct section {
    const struct markdown_line *start, *end;
};

// NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes no parentheses
#define FOR_EACH_LINE(line, section)                                                               \
    for (const struct markdown_line *line = (section).start; (line) < (section).end; (line)++)
// NOLINTEND(bugprone-macro-parentheses)

/* The value of the first field of that name, or NULL. */
static char *field_in(struct section section, const char *name)
{
    FOR_EACH_LINE (line, section) {
        g_autofree char *found = line->kind == LINE_CODE ? NULL : capture(FIELD, line->text, 1);
        if (!found || g_ascii_strcasecmp(found, name) != 0)
            continue;
        char *value = g_strchomp(capture(FIELD, line->text, 2));
        size_t last = strlen(value) - 1;
        if (*value && strchr("\"'", *value) && last > 0 && value[last] == *value) {
            value[last] = '\0';
            *value = ' ';
        }
        return g_strchug(value);
    }
    return NULL;
}

static char *first_field(struct section section, const char *const *names)
{
    char *value = NULL;
    while (*names && !value)
        value = field_in(section, *names++);
    return value ? value : g_strdup("");
}

static enum impact field_impact(struct section section, const char *name)
{
    g_autofree char *value = field_in(section, name);
    return impact_in(IMPACT, value);
}

/* Reports that rate impact and likelihood apart have the verdict under Severity or in the label. */
static enum impact stated_impact(struct section section, const char *title)
{
    enum impact impact = field_impact(section, "severity");
    if (impact == IMPACT_UNKNOWN)
        impact = impact_in(LABEL, title);
    if (impact == IMPACT_UNKNOWN)
        impact = field_impact(section, "risk");
    if (impact == IMPACT_UNKNOWN)
        impact = field_impact(section, "impact");
    FOR_EACH_LINE (line, section) {
        if (impact == IMPACT_UNKNOWN && line->kind == LINE_TEXT)
            impact = impact_in(LONE_IMPACT, line->text);
    }
    return impact;
}

static GPtrArray *code_blocks(struct section section)
{
    GPtrArray *blocks = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) block = g_string_new(NULL);
    FOR_EACH_LINE (line, section) {
        if (line->kind != LINE_CODE)
            continue;
        g_string_append_c(g_string_append(block, line->text), '\n');
        if (line + 1 == section.end || line[1].kind != LINE_CODE) {
            g_ptr_array_add(blocks, g_strdup(block->str));
            g_string_truncate(block, 0);
        }
    }
    return blocks;
}

static bool is_filler(const struct markdown_line *line)
{
    return line->kind == LINE_BLANK || line->kind == LINE_RULE || line->kind == LINE_FRONT_MATTER;
}

static struct section trimmed(struct section section)
{
    while (section.start < section.end && is_filler(section.start))
        section.start++;
    while (section.start < section.end && is_filler(section.end - 1))
        section.end--;
    return section;
}

static char *text_of(struct section section)
{
    GString *text = g_string_new(NULL);
    FOR_EACH_LINE (line, section)
        g_string_append(line == section.start ? text : g_string_append_c(text, '\n'), line->text);
    return g_string_free(text, false);
}

static void writeup_free(void *data)
{
    struct writeup *writeup = data;
    g_free(writeup->title);
    g_free(writeup->body);
    g_free(writeup->type);
    g_free(writeup->place);
    g_ptr_array_unref(writeup->blocks);
    g_free(writeup);
}

struct parser {
    struct section file;
    struct writeups *result;
};

static int number_of(const struct parser *parser, const struct markdown_line *line)
{
    return (int)(line - parser->file.start) + 1;
}

/* `fields` may be more than the body. `inherited` is the impact of the group around it. */
static void add_writeup(struct parser *parser, const char *title, struct section fields,
                        struct section body, enum impact inherited)
{
    char *unlabelled = capture(LABEL, title, 2);
    enum impact impact = stated_impact(fields, title);
    struct writeup writeup = {
        .line = MAX(1, number_of(parser, body.start) - 1),
        .title = unlabelled ? unlabelled : g_strdup(title),
        .body = text_of(trimmed(body)),
        .type = first_field(fields, (const char *[]){"type", "category", NULL}),
        .place = first_field(fields, (const char *[]){"location", "file", "context", NULL}),
        .impact = impact == IMPACT_UNKNOWN ? inherited : impact,
        .blocks = code_blocks(body),
    };
    g_ptr_array_add(parser->result->list, g_memdup2(&writeup, sizeof writeup));
}

static void note_unused(struct parser *parser, struct section section)
{
    section = trimmed(section);
    int line = number_of(parser, section.start);
    if (section.start < section.end)
        g_array_append_val(parser->result->unused, line);
}

/* Whether a heading begins a finding or a group of them, and not a part such as "Impact". */
static bool is_title(const struct markdown_line *line)
{
    g_autofree char *words = line->kind == LINE_HEADING ? heading_words(line) : NULL;
    if (!words || heading_is_customary(words))
        return false;
    return !matches(FIELD, words);
}

/* The first title that is no deeper than `level`, or the end. */
static const struct markdown_line *next_title(struct section section, int level)
{
    while (section.start < section.end &&
           (section.start->level > level || !is_title(section.start)))
        section.start++;
    return section.start;
}

/* Takes from `rest` its first title with all that lies under it. False if there is none. */
static bool take_titled(struct section *rest, struct section *titled)
{
    const struct markdown_line *title = next_title(*rest, G_MAXINT);
    if (title == rest->end)
        return false;
    rest->start = next_title((struct section){title + 1, rest->end}, title->level);
    *titled = (struct section){title, rest->start};
    return true;
}

static bool has_code(struct section section)
{
    FOR_EACH_LINE (line, section) {
        if (line->kind == LINE_CODE)
            return true;
    }
    return false;
}

static bool is_rated(struct section section, const char *title)
{
    return stated_impact(section, title) != IMPACT_UNKNOWN;
}

/* Whether the titles under a heading are findings, and not the parts of one. */
static bool holds_findings(const char *title, struct section body)
{
    struct section opening = {body.start, next_title(body, G_MAXINT)};
    if (matches(GROUP, title))
        return opening.end < body.end || !has_code(body);
    if (is_rated(opening, title) || has_code(opening))
        return false;
    int with_code = 0;
    for (struct section inner; take_titled(&body, &inner);) {
        g_autofree char *words = heading_words(inner.start);
        if (is_rated(inner, words) || (matches(GROUP, words) && has_code(inner)))
            return true;
        with_code += has_code(inner);
    }
    return with_code > 1;
}

static void add_all(struct parser *parser, struct section rest, enum impact inherited)
{
    note_unused(parser, (struct section){rest.start, next_title(rest, G_MAXINT)});
    for (struct section titled; take_titled(&rest, &titled);) {
        g_autofree char *title = heading_words(titled.start);
        struct section body = {titled.start + 1, titled.end};
        enum impact of_group = matches(GROUP, title) ? impact_in(IMPACT, title) : IMPACT_UNKNOWN;
        if (holds_findings(title, body))
            add_all(parser, body, of_group == IMPACT_UNKNOWN ? inherited : of_group);
        else
            add_writeup(parser, title, body, body, inherited);
    }
}

static void add_file(struct parser *parser, const char *name)
{
    struct section file = parser->file, front = {file.start, file.start};
    while (front.end < file.end && front.end->kind == LINE_FRONT_MATTER)
        front.end++;
    struct section rest = file, first = file;
    g_autofree char *heading = take_titled(&rest, &first) ? heading_words(first.start) : NULL;
    struct section body = heading ? (struct section){first.start + 1, first.end} : file;
    bool has_several =
        heading && (next_title(rest, G_MAXINT) < rest.end || holds_findings(heading, body));
    g_autofree char *title = field_in(front, "title");

    if (title && (is_rated(front, title) || !has_several)) {
        add_writeup(parser, title, file, g_strcmp0(title, heading) || has_several ? file : body,
                    IMPACT_UNKNOWN);
    } else if (heading && !has_several) {
        note_unused(parser, (struct section){file.start, first.start});
        add_writeup(parser, heading, file, body, IMPACT_UNKNOWN);
    } else if (!heading && has_code(file)) {
        add_writeup(parser, name, file, file, IMPACT_UNKNOWN);
    } else {
        add_all(parser, file, IMPACT_UNKNOWN);
    }
}

struct writeups *writeups_parse(const char *name, const char *bytes, size_t length)
{
    g_autofree char *text = text_decode(bytes, length);
    if (!text)
        return NULL;
    g_autofree char **texts = text_cut_lines(text);
    g_autoptr(GArray) lines = markdown_lines(texts);

    struct writeups *result = g_new(struct writeups, 1);
    result->list = g_ptr_array_new_with_free_func(writeup_free);
    result->unused = g_array_new(false, false, sizeof(int));
    if (lines->len) {
        const struct markdown_line *first = &g_array_index(lines, struct markdown_line, 0);
        add_file(&(struct parser){{first, first + lines->len}, result}, name);
    }
    return result;
}

void writeups_free(struct writeups *writeups)
{
    g_ptr_array_unref(writeups->list);
    g_array_unref(writeups->unused);
    g_free(writeups);
}
