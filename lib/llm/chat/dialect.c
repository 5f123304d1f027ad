#include "llm/chat/dialect.h"

enum { LOWEST_LIMIT = 256 }; /* that a model could have */

G_LOCK_DEFINE_STATIC(known_dialect);

struct dialect dialect_at_first(bool limit_matters)
{
    return (struct dialect){limit_matters ? LIMIT_BOTH : LIMIT_NEW, G_MAXINT, true};
}

void dialect_add_parameters(const struct dialect *dialect, int limit, cJSON *body)
{
    if (dialect->limit_name == LIMIT_BOTH || dialect->limit_name == LIMIT_NEW)
        json_set_number(body, "max_completion_tokens", limit);
    if (dialect->limit_name == LIMIT_BOTH || dialect->limit_name == LIMIT_OLD)
        json_set_number(body, "max_tokens", limit);
    if (dialect->json_mode)
        json_set_string(json_set(body, "response_format", cJSON_CreateObject()), "type",
                        "json_object");
}

bool dialect_concede(struct dialect *dialect, const struct server_error *error, int limit,
                     bool needs_limit)
{
    enum limit_name last_name = needs_limit ? LIMIT_OLD : LIMIT_NONE;
    int lower = error->tokens && error->tokens < limit ? error->tokens : limit / 2;

    if (error->cause == CAUSE_JSON_MODE && dialect->json_mode)
        dialect->json_mode = false;
    else if (error->cause == CAUSE_LIMIT_VALUE && lower >= LOWEST_LIMIT)
        dialect->longest_reply = lower;
    else if ((error->cause == CAUSE_LIMIT_NAME && dialect->limit_name < last_name) ||
             (error->cause == CAUSE_BAD_REQUEST && dialect->limit_name == LIMIT_BOTH))
        dialect->limit_name++;
    else
        return false;
    return true;
}

struct dialect dialect_recall(const struct dialect *known)
{
    G_LOCK(known_dialect);
    struct dialect dialect = *known;
    G_UNLOCK(known_dialect);
    return dialect;
}

void dialect_remember(struct dialect *known, const struct dialect *working)
{
    G_LOCK(known_dialect);
    *known = *working;
    G_UNLOCK(known_dialect);
}
