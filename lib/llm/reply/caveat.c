#include "llm/reply/caveat.h"

#define APOSTROPHE "[^ a-z]{0,3}"
#define UNABLE                                                                                     \
    "(can" APOSTROPHE "(no)?t|can not|won" APOSTROPHE                                              \
    "t|will not|could ?n[^ ]{0,3}t|did ?n[^ ]{0,3}t|"                                              \
    "(unable|not able|not allowed|failed) to)\\s+(\\w+ly )?"
#define THE_TASK "(help|assist|comply|analy[sz]e|audit|review|assess|evaluate|examine)\\b"

static const char refusal[] =
    "\\b(I|we)(" APOSTROPHE "m| am| was| are)? " UNABLE "(" THE_TASK
    "|do th|complete|finish|perform|provide|process|fulfil|continue)|"
    "(^|[.:,;] )" UNABLE "(" THE_TASK "|complete|process|parse)|"
    "\\bI(" APOSTROPHE "m| am) sorry|^sorry|\\bI (must |have to )?(decline|refuse)|"
    "\\b(analysis|audit|review) (was |is |has )?(skipped|failed|aborted|incomplete|refused|timed "
    "out|"
    "could not|not (done|performed|completed|possible))|"
    "\\b(code|source|input|prompt) (was|is|appears to be) (not provided|truncated|cut off|too "
    "long|too large)|"
    "\\bno (source|code|source code|contract) (was |is )?(provided|given|supplied|found)";

static const char error_keys[] =
    "^((\\w+_)?errors?(_?(message|msg|code|type))?|err|exception|refus(al|ed)|fail(ed|ure)|"
    "incomplete|truncated|partial|aborted)$";

static const char remark_keys[] =
    "^(notes?|summary|reasoning|analysis|thoughts?|thinking|explanation|comments?|conclusion|"
    "contracts?|files?|confidence)$";

static const char dismissal_keys[] = "^(rejected|dismissed|discarded|ruled_out|false_positives)";

static const char success_keys[] =
    "^(is_?|\\w+_)?(ok|success(ful)?|safe|secure|clean|passed|valid|completed?|done|finished|"
    "analy[sz]ed|audited|reviewed|checked)$";

static const char good_news[] =
    "\\A(ok|success(ful)?|clean|safe|secure|pass(ed)?|completed?|done|none|"
    "no (\\w+ )?(vulnerabilities|issues|bugs|findings)( were)?( found| identified| "
    "detected)?)\\.?\\z";

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW | G_REGEX_MULTILINE,
                                0);
}

static bool is_blank(const cJSON *value)
{
    if (cJSON_IsString(value))
        return !*value->valuestring || matches(good_news, value->valuestring);
    if (cJSON_IsArray(value) || cJSON_IsObject(value))
        return !value->child;
    return cJSON_IsNull(value) || cJSON_IsFalse(value) || cJSON_GetNumberValue(value) == 0;
}

enum member_role caveat_role(const cJSON *member)
{
    const char *key = member->string;

    if ((cJSON_IsBool(member) || cJSON_IsNumber(member)) && matches(success_keys, key))
        return is_blank(member) ? MEMBER_UNKNOWN : MEMBER_HARMLESS;
    if (is_blank(member) || (cJSON_IsArray(member) && matches(dismissal_keys, key)))
        return MEMBER_HARMLESS;
    if (matches(error_keys, key) ||
        (cJSON_IsString(member) && g_ascii_strcasecmp(key, "status") == 0 &&
         matches(error_keys, member->valuestring)))
        return MEMBER_ERROR;
    return matches(remark_keys, key) ? MEMBER_REMARK : MEMBER_UNKNOWN;
}

bool caveat_refuses(const char *words)
{
    return matches(refusal, words);
}

bool caveat_repeats_key(const cJSON *object)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    cJSON *member;

    cJSON_ArrayForEach (member, object) {
        char *key = g_ascii_strdown(member->string, -1);
        const cJSON *earlier = g_hash_table_lookup(seen, key);

        g_hash_table_insert(seen, key, member);
        if (earlier && json_compare(earlier, member) != 0)
            return true;
    }
    return false;
}
