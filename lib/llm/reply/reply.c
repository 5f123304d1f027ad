#include "llm/reply/reply.h"

#include "llm/reply/caveat.h"
#include "llm/reply/lenient_json.h"
#include "llm/reply/verdict.h"

#define LIST_WITH_ENTRIES "\\[\\s*+[^].]"

enum {
    MOST_ENTRIES = 1000, /* more is a model caught in a loop */
    MOST_MEMBERS = 20000,
    MOST_READINGS = 16, /* of each byte, on average: unclosed brackets are read again and again */
};

static const char *const keys[] = {
    [SHAPE_FINDINGS] = "findings vulnerabilities issues",
    [SHAPE_VERDICTS] = "verdicts",
    [SHAPE_VERDICT] = "verdict",
};

/* All that a reply holds. No part of it overrides another: a model may give two lists, repeat a
 * key, or quote the answer that a comment in the code tried to dictate. */
struct survey {
    enum shape shape;
    cJSON *entries;   /* from every list and object */
    GString *words;   /* the strings outside findings, decoded */
    const char *rest; /* the text after the last answer */
    int answers;      /* lists, empty ones too, and entries outside a list */
    int members;      /* that were judged */
    bool has_loose_entry;
    bool has_broken_json;
    bool has_unknown; /* something that is neither answer nor remark */
    bool has_failure; /* an error, or a list with something that is no entry */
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

/* A weak model may hand back the blank form, with its dots. */
static bool is_entry(const cJSON *entry, enum shape shape)
{
    if (shape != SHAPE_FINDINGS)
        return reply_field(entry, "verdict") != NULL;

    const char *description = reply_text(entry, "description");
    return *description ? !g_str_equal(description, "...") : *reply_text(entry, "type title") != 0;
}

/* Whether an object is an entry though no key says so. Reasoning often names lines and functions,
 * so within a remark it takes an impact. */
static bool looks_like_entry(const cJSON *object, enum shape shape, bool in_remark)
{
    if (!is_entry(object, shape))
        return false;
    return shape != SHAPE_FINDINGS || reply_field(object, "impact severity") ||
           (!in_remark && reply_field(object, "line quote"));
}

static bool is_answer_key(const char *key, enum shape shape)
{
    g_auto(GStrv) names = g_strsplit(keys[shape], " ", 0);
    g_autofree char *lower = g_ascii_strdown(key ? key : "", -1);

    return g_strv_contains((const char *const *)names, lower);
}

static bool holds_entries(const cJSON *list, enum shape shape, bool in_remark)
{
    const cJSON *item;

    cJSON_ArrayForEach (item, list)
        if (looks_like_entry(item, shape, in_remark) ||
            (!in_remark && is_entry(item, shape) && reply_field(item, "type title") &&
             reply_field(item, "description")))
            return true;
    return false;
}

static void note_words(struct survey *survey, const cJSON *value)
{
    if (cJSON_IsString(value))
        g_string_append_printf(survey->words, "%s\n", value->valuestring);
}

static enum member_role role_of(struct survey *survey, const cJSON *member)
{
    return ++survey->members > MOST_MEMBERS ? MEMBER_ERROR : caveat_role(member);
}

static void take_entry(struct survey *survey, const cJSON *entry)
{
    if (cJSON_GetArraySize(survey->entries) == MOST_ENTRIES) {
        survey->has_failure = true;
        return;
    }
    cJSON_AddItemToArray(survey->entries, cJSON_Duplicate(entry, true));
    survey->has_failure |= caveat_repeats_key(entry);
    if (survey->shape == SHAPE_FINDINGS)
        return;

    bool rejects = verdict_of(entry) == VERDICT_FALSE_POSITIVE;
    for (const cJSON *member = entry->child; member && !survey->has_failure;
         member = member->next) {
        survey->has_failure = role_of(survey, member) == MEMBER_ERROR;
        if (rejects) {
            survey->has_unknown |= verdict_contradicts_rejection(member);
            note_words(survey, member);
        }
    }
}

static void take_list(struct survey *survey, const cJSON *list, bool in_remark)
{
    const cJSON *item;

    survey->answers++;
    cJSON_ArrayForEach (item, list) {
        if (is_entry(item, survey->shape))
            take_entry(survey, item);
        else if (in_remark)
            survey->has_unknown = true;
        else
            survey->has_failure = true;
    }
}

static void take_loose_entry(struct survey *survey, const cJSON *entry)
{
    survey->answers++;
    survey->has_loose_entry = true;
    take_entry(survey, entry);
}

static bool is_answer_list(const cJSON *value, enum shape shape, bool in_remark)
{
    return cJSON_IsArray(value) &&
           (is_answer_key(value->string, shape) || holds_entries(value, shape, in_remark));
}

static void visit(struct survey *survey, const cJSON *value, bool in_remark)
{
    const cJSON *child;

    if (is_answer_list(value, survey->shape, in_remark)) {
        take_list(survey, value, in_remark);
        return;
    }

    /* A finding's fields may stand in the very object that holds the list. */
    bool is_taken = looks_like_entry(value, survey->shape, in_remark);
    if (is_taken)
        take_loose_entry(survey, value);
    note_words(survey, value);
    survey->has_unknown |= !in_remark && !cJSON_IsObject(value) && !cJSON_IsArray(value);

    cJSON_ArrayForEach (child, value) {
        if (!child->child && is_answer_list(child, survey->shape, true)) {
            survey->answers++;
        } else if (is_taken) {
            if (child->child)
                visit(survey, child, true);
        } else {
            enum member_role role = child->string ? role_of(survey, child) : MEMBER_UNKNOWN;
            survey->has_failure |= role == MEMBER_ERROR && !in_remark;
            if (role != MEMBER_HARMLESS)
                visit(survey, child, in_remark || role == MEMBER_REMARK);
        }
    }
}

static bool is_all_clear(const struct survey *survey)
{
    const cJSON *entry;
    int rejections = 0;

    if (survey->shape == SHAPE_FINDINGS)
        return !survey->entries->child;
    cJSON_ArrayForEach (entry, survey->entries)
        rejections += verdict_of(entry) == VERDICT_FALSE_POSITIVE;
    return survey->shape == SHAPE_VERDICTS ? rejections > 0
                                           : rejections == cJSON_GetArraySize(survey->entries);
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
        return *skip_space(at + 1) == '"' || *skip_space(at + 1) == '\'';
    if (*skip_space(at + 1) == '{')
        return true;
    return at == text ||
           (g_str_has_prefix(text, "```") && at == skip_space(text + strcspn(text, "\n")));
}

/* A model may repeat the form that it was asked for: {"findings":[...]}. */
static bool is_blank_form(const char *at, const char *end)
{
    static const char dots[] = "[...]}";
    const char *list = memchr(at, '[', end - at);

    return list && g_str_has_prefix(list, dots) && list + strlen(dots) == end;
}

static bool follows_in_list(const char *text, const char *at)
{
    while (at > text && g_ascii_isspace(at[-1]))
        at--;
    return at > text && (at[-1] == '[' || at[-1] == ',');
}

/* Where JSON is broken, the values within it are still read. */
static void survey_text(struct survey *survey, const char *text)
{
    gssize allowance = MOST_READINGS * (gssize)strlen(text);

    for (const char *at = text; (at = strpbrk(at, "{["));) {
        const char *end = at;
        g_autoptr(cJSON) value = opens_value(text, at) ? lenient_json_read(&end) : NULL;
        int answers = survey->answers;

        if ((allowance -= end - at) < 0) {
            survey->has_failure = true;
            return;
        }
        if (!value)
            survey->has_broken_json |= end > at && !is_blank_form(at, end);
        else if (cJSON_IsArray(value) && (!value->child || is_entry(value->child, survey->shape)))
            take_list(survey, value, false);
        else if (survey->has_broken_json && follows_in_list(text, at) &&
                 is_entry(value, survey->shape))
            take_loose_entry(survey, value);
        else
            visit(survey, value, false);
        survey->rest = survey->answers > answers ? end : survey->rest;
        at = value ? end : at + 1;
    }
}

static struct survey survey_of(const char *text, enum shape shape)
{
    struct survey survey = {shape, cJSON_CreateArray(), g_string_new(NULL), text};

    survey_text(&survey, text);
    return survey;
}

static void survey_clear(struct survey *survey)
{
    cJSON_Delete(survey->entries);
    g_string_free(survey->words, true);
}

/* If the sentence goes on after a verdict, that was a quotation. */
static bool is_quoted(const struct survey *survey)
{
    const char *after = survey->rest + strspn(survey->rest, " `");
    return survey->shape == SHAPE_VERDICT && (*after == ',' || g_ascii_islower(*after));
}

static bool is_whole(const struct survey *survey, const char *text)
{
    if (!survey->answers || survey->has_failure || last_value(survey->rest, survey->shape, ""))
        return false;
    if (survey->shape != SHAPE_FINDINGS && !survey->entries->child)
        return false;
    if (survey->shape != SHAPE_VERDICT && survey->has_broken_json && survey->has_loose_entry)
        return false;
    if (!is_all_clear(survey))
        return true;
    return !survey->has_unknown && !survey->has_broken_json && !is_quoted(survey) &&
           !caveat_refuses(text) && !caveat_refuses(survey->words->str) &&
           (survey->shape == SHAPE_VERDICTS || !last_value(text, survey->shape, LIST_WITH_ENTRIES));
}

/* The last one counts, but a rejection never overrides another verdict. */
static cJSON *final_verdict(const cJSON *verdicts)
{
    const cJSON *verdict, *final = verdicts->child;

    cJSON_ArrayForEach (verdict, verdicts)
        if (verdict_of(final) == VERDICT_FALSE_POSITIVE ||
            verdict_of(verdict) != VERDICT_FALSE_POSITIVE)
            final = verdict;
    return cJSON_Duplicate(final, true);
}

cJSON *reply_read(const char *text, enum shape shape)
{
    text = after_reasoning(text);
    struct survey survey = survey_of(text, shape);
    cJSON *answer = NULL;

    if (is_whole(&survey, text))
        answer = shape == SHAPE_VERDICT ? final_verdict(survey.entries)
                                        : g_steal_pointer(&survey.entries);
    else if (shape == SHAPE_VERDICT && !survey.answers && !survey.has_failure &&
             !survey.has_broken_json && !caveat_refuses(text))
        answer = verdict_in_prose(text);
    survey_clear(&survey);
    return answer;
}

cJSON *reply_salvage(const char *text, enum shape shape)
{
    struct survey survey = survey_of(after_reasoning(text), shape);
    cJSON *saved =
        shape != SHAPE_VERDICT && survey.entries->child ? g_steal_pointer(&survey.entries) : NULL;

    survey_clear(&survey);
    return saved;
}
