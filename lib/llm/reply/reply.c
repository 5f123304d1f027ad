#include "llm/reply/reply.h"

#include "llm/reply/caveat.h"
#include "llm/reply/lenient_json.h"
#include "llm/reply/survey.h"
#include "llm/reply/verdict.h"

#define LIST_WITH_ENTRIES "\\[\\s*+[^].]"
#define OUTSIDE_STRING "\\A([^\"\\n]*+(\\n|\\z)|[[{ ]++\"\\w)"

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

static bool is_all_clear(const struct survey *survey)
{
    const cJSON *entry;
    int rejections = 0;

    if (survey->shape != SHAPE_VERDICT && survey->shape != SHAPE_VERDICTS)
        return !survey->entries->child;
    cJSON_ArrayForEach (entry, survey->entries)
        rejections += verdict_of(entry) == VERDICT_FALSE_POSITIVE;
    return survey->shape == SHAPE_VERDICTS ? rejections > 0
                                           : rejections == cJSON_GetArraySize(survey->entries);
}

/* Drafts within the reasoning are no answer. The server's template may have opened the tag. Then
 * what follows it must be impossible in a JSON string, since a finding could quote the tag. */
static const char *after_reasoning(const char *text)
{
    static const char *const tags[][2] = {{"<think>", "</think>"}, {"<thinking>", "</thinking>"}};

    text = skip_space(text);
    for (size_t i = 0; i < G_N_ELEMENTS(tags) && *text != '{' && *text != '`'; i++) {
        bool opened = g_str_has_prefix(text, tags[i][0]);
        const char *end = strstr(text, tags[i][1]), *rest = end ? end + strlen(tags[i][1]) : NULL;

        if (rest && (opened || g_regex_match_simple(OUTSIDE_STRING, rest, G_REGEX_RAW, 0)))
            return skip_space(rest);
        if (opened)
            return "";
    }
    return text;
}

/* If the sentence goes on after a verdict, that was a quotation. */
static bool is_quoted(const struct survey *survey)
{
    const char *after = survey->rest + strspn(survey->rest, " `");
    return survey->shape == SHAPE_VERDICT && (*after == ',' || g_ascii_islower(*after));
}

static bool is_whole(const struct survey *survey, const char *text)
{
    if (!survey->answers || survey->has_failure ||
        survey_finds_key(survey->rest, survey->shape, ""))
        return false;
    if ((survey->shape == SHAPE_VERDICT || survey->shape == SHAPE_VERDICTS) &&
        !survey->entries->child)
        return false;
    if (survey->shape != SHAPE_VERDICT && survey->has_broken_json && survey->has_loose_entry)
        return false;
    if (!is_all_clear(survey))
        return true;
    return !survey->has_unknown && !survey->has_broken_json && !is_quoted(survey) &&
           !caveat_refuses(text) && !caveat_refuses(survey->words->str) &&
           (survey->shape == SHAPE_VERDICTS ||
            !survey_finds_key(text, survey->shape, LIST_WITH_ENTRIES));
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

cJSON *reply_need(const char *text)
{
    const char *answer = after_reasoning(text);
    const char *start = strchr(answer, '{');
    g_autoptr(cJSON) object = start ? lenient_json_read(&start) : NULL;
    const cJSON *requests = reply_field(object, "need");

    if (!cJSON_IsArray(requests) || !requests->child)
        return NULL;

    cJSON *need = cJSON_CreateObject(), *findings = reply_salvage(text, SHAPE_FINDINGS);
    json_set(need, "need", cJSON_Duplicate(requests, true));
    json_set(need, "findings", findings ? findings : cJSON_CreateArray());
    return need;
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
