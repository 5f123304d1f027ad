/* The optional parameters of a request that a server takes, as learnt from its complaints. */
#pragma once

#include "llm/http/server_error.h"

/* The names under which the limit on the reply is sent, in the order in which they are tried. */
enum limit_name {
    LIMIT_BOTH, /* DeepSeek and Ollama ignore the new name in silence; others refuse the pair */
    LIMIT_NEW,  /* max_completion_tokens */
    LIMIT_OLD,  /* max_tokens, which OpenAI's reasoning models refuse */
    LIMIT_NONE,
};

struct dialect {
    enum limit_name limit_name;
    int longest_reply;
    bool json_mode;
};

/* Both names may cost a refused request, so they are tried only if the limit matters to the user.
 */
struct dialect dialect_at_first(bool limit_matters);

void dialect_add_parameters(const struct dialect *dialect, int limit, cJSON *body);

/* Gives up what the server complains of in a request that had this limit. False if nothing is left
 * to give up. */
bool dialect_concede(struct dialect *dialect, const struct server_error *error, int limit,
                     bool needs_limit);

/* Threads share the dialect that last worked through these. */
struct dialect dialect_recall(const struct dialect *known);
void dialect_remember(struct dialect *known, const struct dialect *working);
