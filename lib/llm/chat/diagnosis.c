#include "llm/chat/diagnosis.h"

/* The window for which a smaller prompt may pass, or 0 if its size was not the trouble. */
static int window_to_try(const struct server_error *error, const struct question *question)
{
    int tokens = question_tokens(question);

    if (error->cause == CAUSE_WINDOW || error->cause == CAUSE_OVER_RATE)
        return error->tokens ? error->tokens : MAX(tokens, reply_tokens(question->window)) * 3 / 4;

    /* Gemini words it as any other rate limit. */
    return error->cause == CAUSE_RATE && error->tokens < tokens ? error->tokens : 0;
}

void diagnose(const struct endpoint *endpoint, const struct http_reply *reply,
              struct question *question)
{
    const char *failure = reply->failure, *key = endpoint->key_setting;
    enum cause cause = reply->error.cause;

    question->real_window = window_to_try(&reply->error, question);
    switch (cause == CAUSE_RATE && question->real_window ? CAUSE_OVER_RATE : cause) {
    case CAUSE_WINDOW:
        question_fail(question, FAULT_OWN, "%s; set AUDITAI_CONTEXT_TOKENS to the server's window",
                      failure);
        break;
    case CAUSE_OVER_RATE:
        question_fail(
            question, FAULT_OWN,
            "%s; set AUDITAI_CONTEXT_TOKENS to the tokens that the account may use in a minute",
            failure);
        break;
    case CAUSE_RATE:
        question_fail(question, FAULT_SERVER,
                      "%s; this is a rate limit: run again later, or lower AUDITAI_CONCURRENCY",
                      failure);
        break;
    case CAUSE_DAILY_QUOTA:
        question_fail(question, FAULT_SETTINGS, "the quota for the day is used up: %s", failure);
        break;
    case CAUSE_KEY:
    case CAUSE_FORBIDDEN:
        question_fail(question, cause == CAUSE_KEY ? FAULT_SETTINGS : FAULT_SERVER, "%s; %s %s",
                      failure, endpoint->key ? "check" : "set", key);
        break;
    case CAUSE_REGION:
        question_fail(question, FAULT_SETTINGS, "the provider does not serve this region: %s",
                      failure);
        break;
    case CAUSE_BALANCE:
        question_fail(question, FAULT_SETTINGS, "%s; top up the account, or change %s", failure,
                      key);
        break;
    case CAUSE_MODEL:
        question_fail(question, FAULT_SETTINGS, "%s; set AUDITAI_MODEL, which is now %s", failure,
                      endpoint->model);
        break;
    case CAUSE_ADDRESS:
        question_fail(question, FAULT_SETTINGS,
                      "%s; check AUDITAI_API_BASE, which usually ends in /v1, and AUDITAI_MODEL",
                      failure);
        break;
    case CAUSE_UNREACHABLE:
        question_fail(question, FAULT_SETTINGS, "%s; check AUDITAI_API_BASE", failure);
        break;
    case CAUSE_CONTENT:
        question_fail(question, FAULT_OWN, "the provider blocked the content: %s", failure);
        break;
    case CAUSE_LIMIT_VALUE:
        question_fail(question, FAULT_SETTINGS, "%s; lower AUDITAI_OUTPUT_TOKENS", failure);
        break;
    case CAUSE_LIMIT_NAME:
        question_fail(question, FAULT_SETTINGS,
                      "%s; --max-cost needs a server that takes a limit on the reply", failure);
        break;
    case CAUSE_BAD_REQUEST:
        question_fail(question, FAULT_SERVER, "%s; if that gives no cause, check AUDITAI_MODEL",
                      failure);
        break;
    case CAUSE_JSON_MODE:
    case CAUSE_PASSING:
    case CAUSE_UNKNOWN:
        question_fail(question, FAULT_SERVER, "%s", failure);
    }
}
