#include "llm/reply.h"

#include "llm/verdict.h"

#define LIST_WITH_ENTRIES "\\[\\s*+[^].]"
#define REFUSAL                                                                                    \
    "\\bI(\\s+(can[^ a-z]{0,3}(no)?t|won[^ a-z]{1,3}t|will not)|([^ a-z]{1,3}m| am) (unable|not "  \
    "able) to)\\s+"                                                                                \
    "(help|assist|comply|do th|analy|audit|review)"

enum {
    DEEPEST = 32,
    MOST_ENTRIES = 1000, /* more is a model caught in a loop */
    MOST_READINGS = 16,  /* of each byte, on average: unclosed brackets are read again and again */
};

static const char *const keys[] = {
    [SHAPE_FINDINGS] = "findings vulnerabilities issues",
    [SHAPE_VERDICTS] = "verdicts",
    [SHAPE_VERDICT] = "verdict",
};

const cJSON *reply_field(const cJSON *entry, const char *names)
{
    g_auto(GStrv) each = g_strsplit(names, " ", 0);

    for (char **name = each; *name && cJSON_IsObject(entry); name++) {
        const cJSON *value = cJSON_GetObjectItem(entry, *name);
        if (value && !cJSON_IsNull(value))
            return value;
    }
    return NULL;
}

const char *reply_text(const cJSON *entry, const char *names)
{
    const char *text = cJSON_GetStringValue(reply_field(entry, names));
    return text ? text : "";
}

int reply_number(const cJSON *entry, const char *names)
{
    const cJSON *value = reply_field(entry, names);
    value = cJSON_IsArray(value) ? value->child : value;
    if (value && cJSON_IsNumber(value))
        return MAX(value->valueint, 0);

    const char *text = cJSON_GetStringValue(value);
    const char *digits = text ? strpbrk(text, "0123456789") : NULL;
    return digits ? (int)MIN(g_ascii_strtoull(digits, NULL, 10), G_MAXINT) : 0;
}

static const char *skip_space(const char *at)
{
    while (g_ascii_isspace(*at))
        at++;
    return at;
}

/* Copies the string at `at`, escaping the line breaks and backslashes that models leave bare. */
static const char *mend_string(const char *at, GString *json)
{
    g_string_append_c(json, *at++);
    for (; *at && *at != '"'; at++) {
        if (at[0] == '\\' && at[1] && strchr("\"\\/bfnrtu", at[1]))
            g_string_append_len(json, at++, 2);
        else if (*at == '\\' || (guchar)*at < ' ')
            g_string_append_printf(json, "\\u%04x", *at);
        else
            g_string_append_c(json, *at);
    }
    g_string_append_c(json, '"');
    return *at ? at + 1 : at;
}

/* The object or list that opens at `*at`, or NULL. Either way `*at` moves past what was read. */
static cJSON *read_value(const char **at)
{
    g_autoptr(GString) json = g_string_new(NULL);
    int depth = 0;

    do {
        if (**at == '"') {
            *at = mend_string(*at, json);
            continue;
        }
        char byte = *(*at)++;
        depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
        bool trailing_comma = byte == ',' && (*skip_space(*at) == '}' || *skip_space(*at) == ']');
        if (!trailing_comma)
            g_string_append_c(json, byte);
    } while (**at && depth > 0 && depth <= DEEPEST);

    return depth == 0 ? json_parse(json->str, json->len, NULL) : NULL;
}

/* A weak model may hand back the blank form, with its dots. */
static bool is_entry(const cJSON *entry, enum shape shape)
{
    if (shape != SHAPE_FINDINGS)
        return reply_field(entry, "verdict") != NULL;

    const char *description = reply_text(entry, "description");
    return *description ? !g_str_equal(description, "...") : *reply_text(entry, "type title") != 0;
}

/* The answer within a value, or NULL. */
static const cJSON *answer_in(const cJSON *value, enum shape shape)
{
    if (shape == SHAPE_VERDICT)
        return is_entry(value, shape) ? value : NULL;

    const cJSON *list = cJSON_IsArray(value) ? value : reply_field(value, keys[shape]), *entry;
    if (!list || !cJSON_IsArray(list) || cJSON_GetArraySize(list) > MOST_ENTRIES)
        return NULL;
    cJSON_ArrayForEach (entry, list)
        if (!is_entry(entry, shape))
            return NULL;

    /* An empty list beside an excuse is a refusal. */
    return list->child || !*reply_text(value, "error refusal") ? list : NULL;
}

static bool is_all_clear(const cJSON *answer)
{
    return cJSON_IsArray(answer) ? !answer->child : verdict_of(answer) == VERDICT_FALSE_POSITIVE;
}

/* The last value that has a key of the shape and matches the pattern `start`, or NULL. */
static const char *last_value(const char *text, enum shape shape, const char *start)
{
    g_autofree char *names = g_strdelimit(g_strdup(keys[shape]), " ", '|');
    g_autofree char *pattern = g_strdup_printf("[\"'](%s)[\"']\\s*+:\\s*+(?=%s)", names, start);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = -1;

    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_match_info_fetch_pos(match, 0, NULL, &end);
    return end < 0 ? NULL : text + end;
}

/* Drafts within the reasoning are no answer. The server's template may have opened the tag. */
static const char *after_reasoning(const char *text)
{
    static const char *const tags[][2] = {{"<think>", "</think>"}, {"<thinking>", "</thinking>"}};

    text = skip_space(text);
    for (size_t i = 0; i < G_N_ELEMENTS(tags) && *text != '{' && *text != '`'; i++) {
        const char *end = strstr(text, tags[i][1]);
        if (end)
            return skip_space(end + strlen(tags[i][1]));
        if (g_str_has_prefix(text, tags[i][0]))
            return "";
    }
    return text;
}

/* Prose about Solidity is full of brackets, and `uint[]` must not read as "nothing found". */
static bool opens_value(const char *text, const char *at)
{
    if (*at == '{')
        return *skip_space(at + 1) == '"';
    if (*skip_space(at + 1) == '{')
        return true;
    return at == text ||
           (g_str_has_prefix(text, "```") && at == skip_space(text + strcspn(text, "\n")));
}

/* A small model may give its one finding without the list. */
static cJSON *lone_finding(const char *text)
{
    const char *at = g_str_has_prefix(text, "```") ? skip_space(strchrnul(text, '\n')) : text;
    g_autoptr(cJSON) entry = *at == '{' ? read_value(&at) : NULL;
    if (!reply_field(entry, "line quote") || !is_entry(entry, SHAPE_FINDINGS) || strchr(at, '{'))
        return NULL;
    cJSON *list = cJSON_CreateArray();
    cJSON_AddItemToArray(list, g_steal_pointer(&entry));
    return list;
}

/* Whether the words around an all-clear take it back: they refuse the task, or the sentence goes
 * on after a verdict, which is then a quotation. */
static bool is_disowned(const char *text, const char *after, enum shape shape)
{
    after += strspn(after, " `");
    if (shape == SHAPE_VERDICT)
        return *after == ',' || g_ascii_islower(*after);
    return g_regex_match_simple(REFUSAL, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

/* The last answer counts, but an all-clear never overrides another: a model may well quote, after
 * its answer, the one that a comment in the code tried to dictate. */
cJSON *reply_read(const char *text, enum shape shape)
{
    g_autoptr(cJSON) best = NULL;
    const char *rest = text = after_reasoning(text);
    gssize allowance = MOST_READINGS * (gssize)strlen(text);

    for (const char *at = text; (at = strpbrk(at, "{["));) {
        const char *end = at;
        g_autoptr(cJSON) value = opens_value(text, at) ? read_value(&end) : NULL;
        const cJSON *answer = answer_in(value, shape);

        if ((allowance -= end - at) < 0)
            return NULL;
        if (answer && (!best || is_all_clear(best) || !is_all_clear(answer))) {
            cJSON_Delete(best);
            best = cJSON_Duplicate(answer, true);
        }
        rest = answer ? end : rest;
        at = answer ? end : at + 1;
    }
    if (!best && shape == SHAPE_VERDICT)
        return verdict_in_prose(text);
    if (!best)
        return shape == SHAPE_FINDINGS ? lone_finding(text) : NULL;

    /* An answer that went wrong spoils one before it, and an all-clear anywhere. */
    if (last_value(rest, shape, ""))
        return NULL;
    if (is_all_clear(best) &&
        (last_value(text, shape, LIST_WITH_ENTRIES) || is_disowned(text, rest, shape)))
        return NULL;
    return g_steal_pointer(&best);
}

cJSON *reply_salvage(const char *text, enum shape shape)
{
    const char *at = last_value(after_reasoning(text), shape, LIST_WITH_ENTRIES);
    if (shape == SHAPE_VERDICT || !at)
        return NULL;

    g_autoptr(cJSON) list = cJSON_CreateArray();
    for (int count = 0; count < MOST_ENTRIES && (*at == '[' || *at == ','); count++) {
        at = skip_space(at + 1);
        g_autoptr(cJSON) entry = *at == '{' ? read_value(&at) : NULL;
        if (is_entry(entry, shape))
            cJSON_AddItemToArray(list, g_steal_pointer(&entry));
        at = skip_space(at);
    }
    return list->child ? g_steal_pointer(&list) : NULL;
}
