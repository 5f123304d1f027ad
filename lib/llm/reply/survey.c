#include "llm/reply/survey.h"

#include "llm/reply/caveat.h"
#include "llm/reply/lenient_json.h"
#include "llm/reply/verdict.h"

enum {
    MOST_ENTRIES = 1000, /* more is a model caught in a loop */
    MOST_MEMBERS = 20000,
    MOST_READINGS = 16, /* of each byte, on average: unclosed brackets are read again and again */
};

static const char *const keys[] = {
    [SHAPE_FINDINGS] = "findings vulnerabilities issues",
    [SHAPE_VERDICTS] = "verdicts",
    [SHAPE_VERDICT] = "verdict",
    [SHAPE_INVARIANTS] = "invariants",
    [SHAPE_PROPOSALS] = "proposals",
};

/* A weak model may hand back the blank form, with its dots. */
static bool is_entry(const cJSON *entry, enum shape shape)
{
    if (shape == SHAPE_INVARIANTS)
        return *reply_text(entry, "statement") && !json_is(entry, "statement", "...");
    if (shape == SHAPE_PROPOSALS)
        return cJSON_IsArray(reply_field(entry, "calls"));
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
    if (survey->shape == SHAPE_FINDINGS) {
        /* JSON mode can force a refusal into the shape of a finding. */
        survey->has_failure |=
            !*reply_text(entry, "quote") && caveat_refuses(reply_text(entry, "description"));
        return;
    }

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

static void visit(struct survey *survey, const cJSON *value, bool in_remark);

/* An entry may be a mere heading, such as a contract's name, with the real ones inside it. */
static void visit_within_entry(struct survey *survey, const cJSON *entry)
{
    const cJSON *member;

    cJSON_ArrayForEach (member, entry)
        if (member->child)
            visit(survey, member, true);
}

static void take_list(struct survey *survey, const cJSON *list, bool in_remark)
{
    const cJSON *item;

    survey->answers++;
    cJSON_ArrayForEach (item, list) {
        int answers = survey->answers;

        if (is_entry(item, survey->shape)) {
            take_entry(survey, item);
            visit_within_entry(survey, item);
            continue;
        }
        visit(survey, item, in_remark);
        survey->has_unknown = true;
        survey->has_failure |= !in_remark && survey->answers == answers;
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

/* Too little to be taken for an entry within a remark, but too much to stand beside an all-clear.
 */
static bool hints_at_entry(const cJSON *value, enum shape shape)
{
    return shape == SHAPE_FINDINGS &&
           (is_answer_key(value->string, shape) || cJSON_GetArraySize(reply_field(value, "bugs")) ||
            (reply_field(value, "type") && reply_field(value, "description line function")));
}

static void visit(struct survey *survey, const cJSON *value, bool in_remark)
{
    const cJSON *child;

    if (is_answer_list(value, survey->shape, in_remark)) {
        take_list(survey, value, in_remark);
        return;
    }
    if (looks_like_entry(value, survey->shape, in_remark)) {
        take_loose_entry(survey, value);
        visit_within_entry(survey, value);
        return;
    }
    note_words(survey, value);
    survey->has_unknown |= !in_remark && !cJSON_IsObject(value) && !cJSON_IsArray(value);
    survey->has_unknown |= in_remark && hints_at_entry(value, survey->shape);

    cJSON_ArrayForEach (child, value) {
        enum member_role role = child->string ? role_of(survey, child) : MEMBER_UNKNOWN;

        survey->has_unknown |= role == MEMBER_ERROR;
        survey->has_failure |= role == MEMBER_ERROR && !in_remark;
        if (role != MEMBER_HARMLESS ||
            (cJSON_IsArray(child) && is_answer_key(child->string, survey->shape)))
            visit(survey, child, in_remark || role == MEMBER_REMARK);
    }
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

struct survey survey_of(const char *text, enum shape shape)
{
    struct survey survey = {shape, cJSON_CreateArray(), g_string_new(NULL), text};

    survey_text(&survey, text);
    return survey;
}

void survey_clear(struct survey *survey)
{
    cJSON_Delete(survey->entries);
    g_string_free(survey->words, true);
}

bool survey_finds_key(const char *text, enum shape shape, const char *start)
{
    g_autofree char *names = g_strdelimit(g_strdup(keys[shape]), " ", '|');
    g_autofree char *pattern = g_strdup_printf("[\"'](%s)[\"']\\s*+:\\s*+(?=%s)", names, start);

    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}
