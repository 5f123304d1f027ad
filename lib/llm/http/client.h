/* JSON to an OpenAI-compatible server and back, with every wait and every size bounded. */
#pragma once

#include "llm/http/server_error.h"
#include "sys/file.h"

#define HTTP_REPLY_LIMIT (16 * MEGABYTE)

struct http_request {
    const char *base, *path;
    const char *key; /* the bearer token, or NULL */
    const cJSON *body;
    bool metered; /* the caller accounts for each try that may be billed */
    int tries;    /* so far */
};

struct http_reply {
    cJSON *json;   /* the body, or NULL when it is not JSON */
    char *failure; /* NULL on success, else such as "HTTP 401 from HOST: the server's words" */
    struct server_error error;
    bool in_doubt;  /* it failed on the way back, so the server may have done the work */
    bool try_again; /* a metered request is due for its next try */
};

typedef struct http_reply HttpReply;

/* Posts the body to `base`/`path`. Never NULL, and safe to call from several threads.
 *
 * It waits for a slot (see slot.h), retries what may pass (a rate limit, an outage, a broken
 * connection), and stops on a deferred signal. What comes back is cleared of the key. */
struct http_reply *http_post(struct http_request *request);

/* Clears text that was put together from the parts of a reply. `key` may be NULL. */
void http_hide_key(GString *text, const char *key);

/* Dies if a setting that http_post will read is malformed. */
void http_check_settings(void);

void http_reply_free(struct http_reply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpReply, http_reply_free)

/* "host" or "host:port", without the credentials that a URL may hold. NULL unless it is an http
 * or https URL. */
char *http_host(const char *url);
