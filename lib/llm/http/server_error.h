/* What a server's error really says. The status alone does not tell: a 400 may mean a bad key or an
 * empty balance, a 429 a prompt that no wait will let through, and a 200 may hold an error. */
#pragma once

#include "stream/json.h"

enum cause {
    CAUSE_UNKNOWN,
    CAUSE_UNREACHABLE,
    CAUSE_ADDRESS,
    CAUSE_KEY,
    CAUSE_FORBIDDEN,
    CAUSE_REGION,
    CAUSE_BALANCE,
    CAUSE_MODEL,
    CAUSE_CONTENT,
    CAUSE_WINDOW,    /* the prompt exceeds the model's window */
    CAUSE_OVER_RATE, /* the request alone exceeds the tokens allowed in a minute */
    CAUSE_RATE,      /* too many requests or tokens for now */
    CAUSE_DAILY_QUOTA,
    CAUSE_JSON_MODE,   /* response_format is not taken */
    CAUSE_LIMIT_VALUE, /* the limit on the reply is higher than the model allows */
    CAUSE_LIMIT_NAME,  /* that limit is not taken under this name */
    CAUSE_BAD_REQUEST, /* for a reason that we do not know */
    CAUSE_PASSING,     /* an outage or a broken connection */
};

struct server_error {
    long status; /* an error inside a 200 gives its own code */
    enum cause cause;
    char *message; /* the server's own words, at any length */
    int tokens;    /* the limit that it states, or 0 */
    double wait;   /* the seconds that it asks for in the body, or 0 */
};

/* Whether a body that came with status 200 holds an error all the same. */
bool server_error_within(const cJSON *json);

/* `json` is the parsed `body`, or NULL. The caller frees the message. */
struct server_error server_error_read(long status, const cJSON *json, const char *body);
