#include "llm/reply/verdict.h"

#include "llm/abridge.h"
#include "llm/reply/reply.h"
#include "stream/taxonomy.h"

#define FALSE_POSITIVE "false[ _-]?positive"
#define TRUE_POSITIVE "true[ _-]?positive"

enum { REASON_CHARACTERS = 1000 };

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {"uncertain", "true_positive", "false_positive"};
    return names[verdict];
}

/* The whole field must match: "not a false positive" and "false positive?" reject nothing. */
enum verdict verdict_of(const cJSON *judgement)
{
    const char *words = reply_text(judgement, "verdict");

    if (matches("\\A\\s*(" FALSE_POSITIVE "|reject(ed)?|invalid)[\\s.]*\\z", words))
        return VERDICT_FALSE_POSITIVE;
    if (matches("\\A\\s*(" TRUE_POSITIVE "|confirm(ed)?|valid)[\\s.]*\\z", words))
        return VERDICT_TRUE_POSITIVE;
    return VERDICT_UNCERTAIN;
}

bool verdict_contradicts_rejection(const cJSON *member)
{
    if (cJSON_IsTrue(member))
        return matches("vulnerab|exploit|confirm|true_?pos|^(is_?)?(real|valid)", member->string);
    return cJSON_IsString(member) &&
           matches("\\A\\s*" TRUE_POSITIVE "[\\s.]*\\z", member->valuestring);
}

const char *verdict_reason(const cJSON *judgement)
{
    const char *reason = reply_text(judgement, "reason reasoning explanation");
    return *reason ? reason : "the model gave no reason";
}

enum impact verdict_impact(const cJSON *judgement)
{
    return taxonomy_impact_spelled(reply_text(judgement, "severity impact"));
}

int verdict_same_as(const cJSON *judgement)
{
    return reply_number(judgement, "same_as duplicate_of");
}

const cJSON *verdict_numbered(const cJSON *judgements, int number)
{
    const cJSON *judgement, *found = NULL;

    cJSON_ArrayForEach (judgement, judgements) {
        int about = reply_number(judgement, "finding claim number id");
        if (about == 0 || (about == number && found && verdict_of(found) != verdict_of(judgement)))
            return NULL;
        found = about == number ? judgement : found;
    }
    return found;
}

cJSON *verdict_in_prose(const char *text)
{
    enum verdict verdict;

    if (matches("\\A[\\s*#]*(verdict[\\s*:]+)?" FALSE_POSITIVE "[ \\r*.]*(\\n|\\z)", text))
        verdict = VERDICT_FALSE_POSITIVE;
    else if (matches("\\A[\\s*#]*(verdict[\\s*:]+)?" TRUE_POSITIVE "[ \\r*.]*(\\n|\\z)", text))
        verdict = VERDICT_TRUE_POSITIVE;
    else if (matches("\\bnot a " FALSE_POSITIVE, text))
        verdict = VERDICT_UNCERTAIN;
    else
        return NULL;

    g_autofree char *reason = abridge(text, REASON_CHARACTERS);
    cJSON *judgement = cJSON_CreateObject();
    json_set_string(judgement, "verdict", verdict_name(verdict));
    json_set_string(judgement, "reason", reason);
    return judgement;
}
