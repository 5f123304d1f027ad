#include "llm/http/server_error.h"

#define REJECTED "400|422"
#define LIMIT_NAME "max_(completion_)?tokens"

/* Some servers quote the whole request after their complaint. */
enum { EXAMINED_BYTES = 4000 };

/* The first row whose patterns match the status and the error decides. */
static const struct {
    const char *status, *words;
    enum cause cause;
} symptoms[] = {
    {"402", "", CAUSE_BALANCE},
    {"4..",
     "insufficient[ _](quota|balance|credit|funds)|credit balance|balance is (too low|insuffic)|"
     "billing.hard.limit|API usage limits",
     CAUSE_BALANCE},
    {"429", "request too large", CAUSE_OVER_RATE},
    {"413", "tokens per min", CAUSE_OVER_RATE},
    {"429", "quotaId\\W+\\w*PerDay", CAUSE_DAILY_QUOTA},
    {"429", "", CAUSE_RATE},
    {"413", "", CAUSE_WINDOW},
    {"...", "exceed_context_size|context_length_exceeded", CAUSE_WINDOW},
    {REJECTED,
     "context (length|size|window|limit)|(prompt|input)\\b.{0,24} too long|max_model_len|"
     "maximum (model|prompt) length|input token count.{0,24} exceeds|"
     "max_tokens must be at least 1, got -",
     CAUSE_WINDOW},
    {"401", "", CAUSE_KEY},
    {REJECTED,
     "api[ _-]?key.{0,12}(not valid|invalid|expired|not found)|(valid|incorrect|missing) api[ "
     "_-]?key|"
     "authorization header",
     CAUSE_KEY},
    {"421", "", CAUSE_CONTENT},
    {"4..",
     "content[ _](filter|management|policy|exists risk)|ResponsibleAIPolicy|prohibited_content|"
     "moderation|was flagged",
     CAUSE_CONTENT},
    {"4..", "location is not supported|unsupported_country", CAUSE_REGION},
    {"403", "", CAUSE_FORBIDDEN},
    {REJECTED, "response_format", CAUSE_JSON_MODE},
    {REJECTED,
     "range of " LIMIT_NAME "|" LIMIT_NAME
     ".{0,80}(too (large|high)|range|at most|(less|greater) than|maximum|exceed|<=)",
     CAUSE_LIMIT_VALUE},
    {REJECTED, LIMIT_NAME, CAUSE_LIMIT_NAME},
    {REJECTED "|404",
     "model_not_found|DeploymentNotFound|\\b(not|no|unknown|unsupported|invalid)\\b.{0,16}\\bmodel|"
     "\\bmodels?\\b.{0,80}\\b(not|retired|deprecated|decommissioned)\\b",
     CAUSE_MODEL},
    {"3..|404|405", "", CAUSE_ADDRESS},
    {REJECTED, "", CAUSE_BAD_REQUEST},
    {"408|5..", "", CAUSE_PASSING},
};

static const char stated_tokens[] =
    "(?:n_ctx|max_model_len(?:=max_total_tokens)?|maximum (?:context|model|prompt) length(?: is| "
    "of)?|"
    "context (?:length|size|window) (?:is only|is|of)|tokens allowed|tokens per min(?:ute)?(?: "
    "\\(\\w+\\))?\\W+Limit|tokens >|"
    "InputTokens.{0,200}?quotaValue|is \\[1,|at most|or equal to|<=|max_tokens: \\d+ >)"
    "\\W{1,3}(\\d+)";

static const char stated_wait[] = "retryDelay\\W+([\\d.]+)s";
static const char suggested_wait[] = "(?:try again|retry) (?:in|after) ([\\d.]+) ?s";

static const GRegexCompileFlags FLAGS = G_REGEX_CASELESS | G_REGEX_RAW;

/* The pattern's first group, or 0. */
static double number_in(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, FLAGS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *digits =
        g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;

    return digits ? MIN(g_ascii_strtod(digits, NULL), G_MAXINT) : 0;
}

static enum cause cause_of(long status, const char *text)
{
    g_autofree char *code = g_strdup_printf("%ld", status);

    for (size_t i = 0; i < G_N_ELEMENTS(symptoms); i++)
        if (g_regex_match_simple(symptoms[i].status, code, 0, 0) &&
            g_regex_match_simple(symptoms[i].words, text, FLAGS, 0))
            return symptoms[i].cause;
    return CAUSE_UNKNOWN;
}

/* Gemini puts its reply in a list. */
static const cJSON *unwrapped(const cJSON *json)
{
    return cJSON_IsArray(json) ? json->child : json;
}

/* OpenRouter has sent its 200 by the time that the model fails, and puts the error in the choice.
 */
static const cJSON *error_in(const cJSON *json)
{
    const cJSON *holders[] = {unwrapped(json), cJSON_GetArrayItem(json_get(json, "choices"), 0)};

    for (size_t i = 0; i < G_N_ELEMENTS(holders); i++) {
        const cJSON *error = json_get(holders[i], "error");
        if (error && (error->child || cJSON_IsTrue(error) || *json_text(holders[i], "error")))
            return error;
    }
    return NULL;
}

bool server_error_within(const cJSON *json)
{
    return error_in(json) != NULL;
}

/* Most servers nest the message; Ollama and vLLM do not; a proxy sends a page. The message may say
 * little: MiMo gives the cause in `param`, and OpenRouter gives its provider's in `raw`. */
static char *message_of(const cJSON *json, const char *body)
{
    const cJSON *error = unwrapped(error_in(json));
    const char *details[] = {json_text(error, "param"),
                             json_text(json_get(error, "metadata"), "raw")};
    const char *words = json_string(error, "message");
    words = words ? words : cJSON_GetStringValue(error);
    words = words ? words : json_string(unwrapped(json), "message");

    GString *text = g_string_new(words ? words : body);
    for (size_t i = 0; i < G_N_ELEMENTS(details); i++)
        if (!strstr(text->str, details[i]))
            g_string_append_printf(text, " (%s)", details[i]);
    return g_string_free(text, false);
}

static long status_within(const cJSON *error)
{
    long code = MAX(json_int(error, "code"), strtol(json_text(error, "code"), NULL, 10));
    return code >= 400 && code < 600 ? code : 400;
}

struct server_error server_error_read(long status, const cJSON *json, const char *body)
{
    const cJSON *fields = error_in(json);
    struct server_error error = {
        .status = status == 200 && fields ? status_within(unwrapped(fields)) : status,
        .message = message_of(json, body),
    };
    g_autofree char *printed = fields ? json_print(fields) : g_strdup(body);
    g_autofree char *text =
        g_strdup_printf("%.*s\n%.*s", EXAMINED_BYTES, error.message, EXAMINED_BYTES, printed);

    error.cause = cause_of(error.status, text);
    error.tokens = (int)number_in(text, stated_tokens);
    error.wait = MAX(number_in(text, stated_wait), number_in(text, suggested_wait));
    return error;
}
