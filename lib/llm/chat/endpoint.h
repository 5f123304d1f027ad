/* The server and the model, as the environment sets them. auditai-llm(7) lists the variables. */
#pragma once

#include <stdbool.h>

#define NO_ENDPOINT "no LLM endpoint: set AUDITAI_API_KEY or AUDITAI_API_BASE"

/* Dollars per million tokens. */
struct prices {
    bool known;
    double input, cached, output;
};

struct endpoint {
    char *base;
    char *key;               /* NULL for a server that needs none */
    const char *key_setting; /* the variable to name when the key is refused */
    const char *model;
    int window;            /* tokens of prompt and reply together */
    bool reply_is_limited; /* by the user, and not by a default */
    struct prices prices;
    const char *problem; /* why no request could succeed, or NULL */
};

/* Whether the user has allowed code to be sent anywhere. */
bool endpoint_is_set(void);

/* Dies on a malformed setting. */
struct endpoint endpoint_from_settings(void);
void endpoint_clear(struct endpoint *endpoint);

/* How much of a window is kept for the reply, the model's reasoning included. */
int reply_tokens(int window);
