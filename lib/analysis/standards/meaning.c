#include "analysis/standards/meaning.h"

#include "sys/error.h"

#include <string.h>

#define FUNCTION                                                                                   \
    "^(?<name>[a-zA-Z_$][a-zA-Z0-9_$]*)(?<star>\\*)? *(?<arguments>\\([^()]*\\))?"                 \
    "(?: *returns *(?<replies>\\([^()]*\\)))?(?: *= *0x(?<selector>[0-9a-fA-F]{8}))?$"
#define TYPE "^(address|bool|string|struct|(bytes|u?int)[0-9]*)(\\[[0-9]*\\])*$"

static const char *const ROLES[] = {
#define ROLE(constant, word, needs) word,
#include "analysis/standards/roles.def"
#undef ROLE
};

static const char *const NEEDS[] = {
#define ROLE(constant, word, needs) needs,
#include "analysis/standards/roles.def"
#undef ROLE
};

static const char *const MARKS[MARK_COUNT] = {
    [MARK_NONE] = "_",          [MARK_FROM] = "from",           [MARK_TO] = "to",
    [MARK_AMOUNT] = "amount",   [MARK_TOKEN] = "token",         [MARK_ACCOUNT] = "account",
    [MARK_BLOCK] = "block",     [MARK_LEAST] = "least",         [MARK_MOST] = "most",
    [MARK_STOP] = "stop",       [MARK_DEADLINE] = "deadline",   [MARK_REQUEST] = "request",
    [MARK_WINDOW] = "window",   [MARK_ROUND] = "round",         [MARK_AGE] = "age",
    [MARK_DIGEST] = "digest",   [MARK_INITIATOR] = "initiator", [MARK_PRICE] = "price",
    [MARK_TIME] = "time",       [MARK_STARTED] = "started",     [MARK_RESERVE] = "reserve",
    [MARK_COUNTER] = "counter",
};

struct grammar {
    GRegex *function, *type;
};

static void *compile(void *unused G_GNUC_UNUSED)
{
    static struct grammar grammar;

    grammar.function = g_regex_new(FUNCTION, G_REGEX_RAW, 0, NULL);
    grammar.type = g_regex_new(TYPE, G_REGEX_RAW, 0, NULL);
    return &grammar;
}

static const struct grammar *grammar(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, compile, NULL);
}

bool pattern_admits(const struct pattern *pattern, unsigned count)
{
    return pattern->is_open ? count >= pattern->count : count == pattern->count;
}

int pattern_find(const struct pattern *pattern, enum mark mark)
{
    for (unsigned i = 0; i < pattern->count; i++)
        if (pattern->marks[i] == mark)
            return (int)i;
    return -1;
}

bool pattern_has(const struct pattern *pattern, enum mark mark)
{
    return pattern_find(pattern, mark) >= 0;
}

static int index_of(const char *word, const char *const *words, int count)
{
    for (int i = 0; i < count; i++)
        if (g_str_equal(word, words[i]))
            return i;
    return -1;
}

/* As solc spells it: uint[] is uint256[]. */
static const char *canonical_type(const char *type)
{
    int length = (int)strcspn(type, "[");
    bool lacks_width = length >= 3 && strncmp(type + length - 3, "int", 3) == 0;
    g_autofree char *spelled =
        g_strdup_printf("%.*s%s%s", length, type, lacks_width ? "256" : "", type + length);

    return g_intern_string(spelled);
}

/* A type, a mark, or a type and then a mark. */
static bool add_item(struct pattern *pattern, char *item, bool is_reply, GError **error)
{
    const char *first = strsep(&item, " ");
    const char *word = item ? g_strchug(item) : first;
    bool is_typed = (item || index_of(word, MARKS, MARK_COUNT) < 0) &&
                    g_regex_match(grammar()->type, first, 0, NULL);
    int mark = is_typed && !item ? MARK_NONE : index_of(word, MARKS, MARK_COUNT);

    if (item && !is_typed)
        return fail(error, "\"%s\" is not a type", first);
    if (mark < 0)
        return fail(error, "\"%s\" is not a type or a mark; write _ for what does not matter",
                    word);
    if (mark != MARK_NONE && (mark >= MARK_PRICE) != is_reply)
        return fail(error, "\"%s\" can mark only %s", word, is_reply ? "an argument" : "a reply");
    if (pattern->count == PATTERN_LIMIT)
        return fail(error, "a list can have at most %d items", PATTERN_LIMIT);
    pattern->types[pattern->count] = is_typed ? canonical_type(first) : NULL;
    pattern->marks[pattern->count++] = mark;
    return true;
}

/* A list that is left out fits any. */
static bool parse_pattern(char *list, bool is_reply, struct pattern *pattern, GError **error)
{
    pattern->is_open = !list || !*list;
    if (pattern->is_open)
        return true;

    g_auto(GStrv) items = g_strsplit(g_strstrip(g_strdelimit(list, "()", ' ')), ",", -1);
    for (char **item = items; *item; item++) {
        pattern->is_open = g_str_equal(g_strstrip(*item), "...") && !item[1];
        if (!pattern->is_open && !add_item(pattern, *item, is_reply, error))
            return false;
    }
    return true;
}

static bool parse_function(const char *function, struct meaning *meaning, GError **error)
{
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(grammar()->function, function, 0, &match))
        return fail(error, "the function is not of the form name(arguments) returns (replies)");

    g_autofree char *name = g_match_info_fetch_named(match, "name");
    g_autofree char *star = g_match_info_fetch_named(match, "star");
    g_autofree char *arguments = g_match_info_fetch_named(match, "arguments");
    g_autofree char *replies = g_match_info_fetch_named(match, "replies");
    g_autofree char *selector = g_match_info_fetch_named(match, "selector");
    g_autofree char *digits = selector && *selector ? g_ascii_strdown(selector, -1) : NULL;

    meaning->name = g_intern_string(name);
    meaning->is_prefix = star && *star;
    meaning->selector = g_intern_string(digits);
    return parse_pattern(arguments, false, &meaning->arguments, error) &&
           parse_pattern(replies, true, &meaning->replies, error);
}

static bool add_role(struct meaning *meaning, const char *word, GError **error)
{
    int role = index_of(word, ROLES, ROLE_COUNT);

    if (role < 0)
        return fail(error, "\"%s\" is not a role", word);
    if (role == ROLE_TRADE && !pattern_has(&meaning->arguments, MARK_LEAST) &&
        !pattern_has(&meaning->arguments, MARK_MOST))
        return fail(error, "the role trade needs the mark least or most");

    g_auto(GStrv) needs = g_strsplit(NEEDS[role], " ", -1);
    for (char **need = needs; *need; need++) {
        enum mark mark = index_of(*need, MARKS, MARK_COUNT);
        if (!pattern_has(&meaning->arguments, mark) && !pattern_has(&meaning->replies, mark))
            return fail(error, "the role %s needs the mark %s", word, *need);
    }
    meaning->roles[role] = true;
    return true;
}

bool meaning_parse(const char *roles, const char *function, struct meaning *meaning, GError **error)
{
    g_auto(GStrv) words = g_strsplit(roles, " ", -1);

    *meaning = (struct meaning){0};
    if (!parse_function(function, meaning, error))
        return false;
    for (char **word = words; *word; word++)
        if (**word && !add_role(meaning, *word, error))
            return false;
    return true;
}
