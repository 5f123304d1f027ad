#include "llm/diagnosis.h"

static bool mentions(const struct http_reply *reply, const char *pattern)
{
    return g_regex_match_simple(pattern, reply->failure, G_REGEX_CASELESS, 0);
}

int diagnose_overflow(const struct http_reply *reply, int guess)
{
    const cJSON *error = json_get(reply->json, "error");
    bool too_long = reply->status == 413 || json_is(error, "type", "exceed_context_size_error") ||
                    json_is(error, "code", "context_length_exceeded") ||
                    (reply->status == 400 &&
                     mentions(reply, "context (length|size|window)|prompt is too long"));
    if (!too_long)
        return 0;

    static const char lead[] = "maximum context length is ";
    const char *stated = strstr(reply->failure, lead);
    long window = stated ? strtol(stated + strlen(lead), NULL, 10) : json_int(error, "n_ctx");
    return window > 0 && window < G_MAXINT ? (int)window : guess;
}

static bool lacks_model(const struct http_reply *reply)
{
    return (reply->status == 400 || reply->status == 404 || reply->status == 422) &&
           (json_is(json_get(reply->json, "error"), "code", "model_not_found") ||
            mentions(reply, "\\b(not|no|unknown|unsupported|invalid)\\b.{0,16}\\bmodel|"
                            "\\bmodel\\b.{0,80}\\b(not|retired|deprecated|decommissioned)\\b"));
}

void diagnose(const struct endpoint *endpoint, const struct http_reply *reply,
              struct question *question)
{
    const char *failure = reply->failure;
    long status = reply->status;

    question->real_window = diagnose_overflow(reply, question_tokens(question) * 3 / 4);
    if (question->real_window)
        question_fail(question, FAULT_OWN, "%s; set AUDITAI_CONTEXT_TOKENS to the server's window",
                      failure);
    else if (status == 401 || status == 403)
        question_fail(question, status == 401 ? FAULT_SETTINGS : FAULT_SERVER, "%s; %s %s", failure,
                      endpoint->key ? "check" : "set", endpoint->key_setting);
    else if (status == 402)
        question_fail(question, FAULT_SETTINGS, "%s; top up the account, or change %s", failure,
                      endpoint->key_setting);
    else if (lacks_model(reply))
        question_fail(question, FAULT_SETTINGS, "%s; set AUDITAI_MODEL, which is now %s", failure,
                      endpoint->model);
    else if (status == 404 || status == 405 || status / 100 == 3)
        question_fail(question, FAULT_SETTINGS,
                      "%s; check AUDITAI_API_BASE, which usually ends in /v1, and AUDITAI_MODEL",
                      failure);
    else if (status == 421)
        question_fail(question, FAULT_OWN, "the provider blocked the content: %s", failure);
    else if (status == 400 || status == 422)
        question_fail(question, FAULT_SERVER, "%s; check AUDITAI_MODEL", failure);
    else if (g_str_has_prefix(failure, "cannot reach"))
        question_fail(question, FAULT_SETTINGS, "%s; check AUDITAI_API_BASE", failure);
    else
        question_fail(question, FAULT_SERVER, "%s", failure);
}
