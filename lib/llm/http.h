/* JSON to an OpenAI-compatible server and back, with every wait and every size bounded. */
#pragma once

#include "stream/json.h"
#include "sys/file.h"

#define HTTP_REPLY_LIMIT (16 * MEGABYTE)

struct http_reply {
    long status;   /* 0 when no whole reply came; an error inside a 200 gives its own code */
    cJSON *json;   /* the body, or NULL when it is not JSON */
    char *failure; /* NULL on success, else such as "HTTP 401 from HOST: the server's words" */
    bool in_doubt; /* it failed on the way back, so the server may have done the work */
};

typedef struct http_reply HttpReply;

/* Posts `body` to `base`/`path`, with `key` (or NULL) as the bearer token. Never NULL, and safe to
 * call from several threads.
 *
 * It waits for a slot (see slot.h), retries what may pass (429, 5xx, a broken connection), and
 * stops on a deferred signal. What comes back is cleared of the key. */
struct http_reply *http_post(const char *base, const char *path, const char *key,
                             const cJSON *body);

/* Dies if a setting that http_post will read is malformed. */
void http_check_settings(void);

void http_reply_free(struct http_reply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpReply, http_reply_free)

/* "host" or "host:port", without the credentials that a URL may hold. NULL unless it is an http
 * or https URL. */
char *http_host(const char *url);
