#include "solidity/pragma.h"

#include <string.h>

#define LEVELS 3
#define LEVEL_BITS 16
#define LEVEL_LIMIT 9999
#define PAST_ALL VERSION(LEVEL_LIMIT + 2, 0, 0)

/* The versions from `low` up to, but without, `high`. */
struct interval {
    gint64 low, high;
};

struct range {
    GArray *intervals; /* in order; none is empty, and no two touch */
};

static const struct interval ALL = {0, PAST_ALL};

/* A version as written: "0.8" and "0.8.x" give two levels. */
struct pattern {
    gint64 lowest;
    int levels;
};

static gint64 step_of(int level)
{
    return (gint64)1 << (LEVEL_BITS * (LEVELS - level));
}

/* The first version that differs from the pattern within its first `levels` levels. */
static gint64 past(struct pattern pattern, int levels)
{
    levels = MIN(levels, pattern.levels);
    return levels == 0 ? PAST_ALL : (pattern.lowest / step_of(levels) + 1) * step_of(levels);
}

/* solc joins the tokens of a pragma, so quotes vanish and "0.4 .24" is a version. */
static bool take(const char **at, const char *text)
{
    *at += strspn(*at, " \t\r\n\"'");
    if (strncmp(*at, text, strlen(text)) != 0)
        return false;
    *at += strlen(text);
    return true;
}

static bool read_pattern(const char **at, struct pattern *pattern)
{
    *pattern = (struct pattern){0};
    for (int level = 1; level <= LEVELS && (level == 1 || take(at, ".")); level++) {
        if (take(at, "*") || take(at, "x") || take(at, "X"))
            continue;
        if (!g_ascii_isdigit(**at))
            return false;
        guint64 number = g_ascii_strtoull(*at, (char **)at, 10);
        if (number > LEVEL_LIMIT)
            return false;
        if (pattern->levels == level - 1) {
            pattern->lowest += (gint64)number * step_of(level);
            pattern->levels = level;
        }
    }
    return true;
}

gint64 version_parse(const char *text)
{
    struct pattern pattern;
    text += *text == 'v';
    bool is_version = read_pattern(&text, &pattern) && pattern.levels == LEVELS &&
                      (*text == '\0' || *text == '+' || *text == '-' || g_ascii_isspace(*text));
    return is_version ? pattern.lowest : NO_VERSION;
}

static void append_version(GString *text, const char *prefix, gint64 version)
{
    g_string_append_printf(text, "%s%d.%d.%d", prefix, (int)(version / step_of(1)),
                           (int)(version % step_of(1) / step_of(2)), (int)(version % step_of(2)));
}

char *version_print(gint64 version)
{
    GString *text = g_string_new(NULL);
    append_version(text, "", version);
    return g_string_free(text, false);
}

static struct interval overlap(struct interval a, struct interval b)
{
    return (struct interval){MAX(a.low, b.low), MIN(a.high, b.high)};
}

static bool read_comparison(const char **at, struct interval *interval)
{
    enum { AT_LEAST, AT_MOST, ABOVE, BELOW, CARET, TILDE, EQUAL };
    static const char *const signs[] = {">=", "<=", ">", "<", "^", "~", "="};
    int sign = AT_LEAST;
    while (!take(at, signs[sign]) && sign < EQUAL)
        sign++;

    struct pattern pattern;
    if (!read_pattern(at, &pattern))
        return false;
    gint64 first = pattern.lowest, next = past(pattern, LEVELS);
    const struct interval meanings[] = {
        [AT_LEAST] = {first, PAST_ALL},
        [AT_MOST] = {0, next},
        [ABOVE] = {next, PAST_ALL},
        [BELOW] = {0, first},
        [CARET] = {first, past(pattern, first < VERSION(1, 0, 0) ? 2 : 1)},
        [TILDE] = {first, past(pattern, 2)},
        [EQUAL] = {first, next},
    };
    *interval = meanings[sign];
    return true;
}

/* Either "A - B", or comparisons that must all hold. */
static bool read_alternative(const char **at, struct interval *interval)
{
    struct interval next;
    if (!read_comparison(at, interval))
        return false;
    if (take(at, "-")) {
        if (!read_comparison(at, &next))
            return false;
        interval->high = next.high;
        return true;
    }
    while (take(at, "") && **at != '\0' && **at != '|') {
        if (!read_comparison(at, &next))
            return false;
        *interval = overlap(*interval, next);
    }
    return true;
}

static GArray *intervals_new(void)
{
    return g_array_new(false, false, sizeof(struct interval));
}

static struct interval *interval_at(const GArray *intervals, guint index)
{
    return &g_array_index(intervals, struct interval, index);
}

/* Intervals must come in order of their low ends. */
static void intervals_add(GArray *intervals, struct interval interval)
{
    if (interval.low >= interval.high)
        return;
    struct interval *last = intervals->len ? interval_at(intervals, intervals->len - 1) : NULL;
    if (last && interval.low <= last->high)
        last->high = MAX(last->high, interval.high);
    else
        g_array_append_val(intervals, interval);
}

static int by_low_end(const void *a, const void *b)
{
    const struct interval *first = a, *second = b;
    return (first->low > second->low) - (first->low < second->low);
}

static struct range *range_new(void)
{
    struct range *range = g_new(struct range, 1);
    range->intervals = intervals_new();
    return range;
}

struct range *range_any(void)
{
    struct range *range = range_new();
    intervals_add(range->intervals, ALL);
    return range;
}

struct range *range_parse(const char *text)
{
    g_autoptr(GArray) alternatives = intervals_new();
    do {
        struct interval interval;
        if (!read_alternative(&text, &interval))
            return NULL;
        g_array_append_val(alternatives, interval);
    } while (take(&text, "||"));
    if (*text != '\0')
        return NULL;

    struct range *range = range_new();
    g_array_sort(alternatives, by_low_end);
    for (guint i = 0; i < alternatives->len; i++)
        intervals_add(range->intervals, *interval_at(alternatives, i));
    return range;
}

void range_free(struct range *range)
{
    if (!range)
        return;
    g_array_unref(range->intervals);
    g_free(range);
}

void range_narrow(struct range *range, const struct range *other)
{
    GArray *common = intervals_new();
    for (guint i = 0, j = 0; i < range->intervals->len && j < other->intervals->len;) {
        struct interval ours = *interval_at(range->intervals, i);
        struct interval theirs = *interval_at(other->intervals, j);
        intervals_add(common, overlap(ours, theirs));
        if (ours.high < theirs.high)
            i++;
        else
            j++;
    }
    g_array_unref(range->intervals);
    range->intervals = common;
}

bool range_allows(const struct range *range, gint64 version)
{
    for (guint i = 0; i < range->intervals->len; i++) {
        const struct interval *interval = interval_at(range->intervals, i);
        if (interval->low <= version && version < interval->high)
            return true;
    }
    return false;
}

bool range_is_empty(const struct range *range)
{
    return range->intervals->len == 0;
}

gint64 range_lowest(const struct range *range)
{
    return range_is_empty(range) ? NO_VERSION : interval_at(range->intervals, 0)->low;
}

bool range_is_any(const struct range *range)
{
    return range_lowest(range) == ALL.low && interval_at(range->intervals, 0)->high == ALL.high;
}

static void append_interval(GString *text, struct interval interval)
{
    if (interval.high == interval.low + 1) {
        append_version(text, "", interval.low);
        return;
    }
    if (interval.low != ALL.low)
        append_version(text, ">=", interval.low);
    if (interval.high != ALL.high)
        append_version(text, interval.low != ALL.low ? " <" : "<", interval.high);
}

char *range_print(const struct range *range)
{
    if (range_is_any(range) || range_is_empty(range))
        return g_strdup(range_is_any(range) ? "*" : "<0.0.0");
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < range->intervals->len; i++) {
        g_string_append(text, i ? " || " : "");
        append_interval(text, *interval_at(range->intervals, i));
    }
    return g_string_free(text, false);
}
