#include "llm/http.h"

#include "llm/abridge.h"
#include "llm/slot.h"
#include "sys/cleanup.h"
#include "sys/options.h"
#include "sys/process.h"

#include <curl/curl.h>
#include <errno.h>
#include <math.h>
#include <unistd.h>

enum {
    DEFAULT_RETRIES = 4,
    CONNECT_SECONDS = 20,
    TICK_MILLISECONDS = 20,  /* how soon a signal or a free slot is noticed */
    QUEUE_TIMEOUTS = 10,     /* a batch may have many rounds of requests ahead of this one */
    QUOTED_CHARACTERS = 300, /* of a server's complaint */
    SHORTEST_SECRET_KEY = 8, /* local servers take a dummy such as "none", a word of any text */
};

struct exchange {
    CURL *curl;
    struct curl_slist *headers;
    const char *host;
    const char *key;
    GString *received;
    double timeout;
    bool may_pass; /* the last failure is worth another try */
};

char *http_host(const char *url)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    if (!uri || !g_uri_get_host(uri) || !*g_uri_get_host(uri) ||
        !g_strv_contains((const char *[]){"http", "https", NULL}, g_uri_get_scheme(uri)))
        return NULL;

    g_autofree char *host = g_ascii_strdown(g_uri_get_host(uri), -1);
    int port = g_uri_get_port(uri);
    return port < 0 ? g_steal_pointer(&host) : g_strdup_printf("%s:%d", host, port);
}

void http_reply_free(struct http_reply *reply)
{
    if (!reply)
        return;
    cJSON_Delete(reply->json);
    g_free(reply->failure);
    g_free(reply);
}

static struct http_reply *no_reply(char *failure)
{
    struct http_reply *reply = g_new0(struct http_reply, 1);
    reply->failure = failure;
    return reply;
}

static double now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

/* False if a signal cut it short. */
static bool pause_for(double seconds)
{
    for (double end = now() + seconds; now() < end && !cleanup_deferred_signal();)
        g_usleep(TICK_MILLISECONDS * 1000UL);
    return !cleanup_deferred_signal();
}

static size_t receive(char *data, size_t size, size_t count, void *sink)
{
    GString *received = sink;
    if (received->len + size * count > HTTP_REPLY_LIMIT)
        return 0;
    g_string_append_len(received, data, (gssize)(size * count));
    return size * count;
}

/* As curl_easy_perform, which would not return for a deferred signal. */
static CURLcode perform(CURL *curl)
{
    CURLM *multi = curl_multi_init();
    int running = 1;

    curl_multi_add_handle(multi, curl);
    while (!cleanup_deferred_signal() && curl_multi_perform(multi, &running) == CURLM_OK && running)
        curl_multi_poll(multi, NULL, 0, TICK_MILLISECONDS, NULL);

    const CURLMsg *done = curl_multi_info_read(multi, &running);
    CURLcode result = done ? done->data.result : CURLE_ABORTED_BY_CALLBACK;
    curl_multi_remove_handle(multi, curl);
    curl_multi_cleanup(multi);
    return result;
}

static struct http_reply *broken(struct exchange *exchange, CURLcode code)
{
    const char *host = exchange->host;
    curl_off_t sent = 0;
    char *failure;

    curl_easy_getinfo(exchange->curl, CURLINFO_SIZE_UPLOAD_T, &sent);
    exchange->may_pass = false;
    if (code == CURLE_ABORTED_BY_CALLBACK) {
        failure = g_strdup("interrupted");
    } else if (code == CURLE_WRITE_ERROR) {
        failure = g_strdup_printf("the reply from %s is over the limit of %zu MB", host,
                                  HTTP_REPLY_LIMIT / MEGABYTE);
    } else if (code == CURLE_OPERATION_TIMEDOUT && sent) {
        failure = g_strdup_printf("%s timed out after %g s (see AUDITAI_API_TIMEOUT)", host,
                                  exchange->timeout);
    } else {
        exchange->may_pass = sent || code == CURLE_SEND_ERROR || code == CURLE_GOT_NOTHING;
        failure = g_strdup_printf(exchange->may_pass ? "the connection to %s broke: %s"
                                                     : "cannot reach %s: %s",
                                  host, curl_easy_strerror(code));
    }
    struct http_reply *reply = no_reply(failure);
    reply->in_doubt = sent > 0;
    return reply;
}

/* Servers echo a wrong key in their complaint, some with its slashes escaped. */
static void hide_key(GString *text, const char *key)
{
    g_autoptr(GString) escaped = g_string_new(key);
    g_string_replace(escaped, "/", "\\/", 0);
    g_string_replace(text, key, "[key]", 0);
    g_string_replace(text, escaped->str, "[key]", 0);
}

/* Most servers nest the message; Ollama and vLLM do not; a proxy sends a page. MiMo's message may
 * be a mere "Param Incorrect", with the cause in `param`. */
static char *complaint(const struct exchange *exchange, const cJSON *json)
{
    const char *param = json_text(json_get(json, "error"), "param");
    const char *words = json_string(json_get(json, "error"), "message");
    words = words ? words : json_string(json, "error");
    words = words ? words : json_string(json, "message");

    g_autoptr(GString) text = g_string_new(words ? words : exchange->received->str);
    if (!strstr(text->str, param))
        g_string_append_printf(text, " (%s)", param);
    if (exchange->key)
        hide_key(text, exchange->key);
    return abridge(text->str, QUOTED_CHARACTERS);
}

/* OpenRouter has sent its 200 by the time that the model fails, so it puts the code in the body.
 * Two more faults come under the code of a passing one, though no retry can cure them. */
static long status_within(const cJSON *json, long status)
{
    const cJSON *error = json_get(json, "error");
    if (!error)
        error = json_get(cJSON_GetArrayItem(json_get(json, "choices"), 0), "error");
    if (json_is(error, "type", "insufficient_quota"))
        return 402;
    if (json_is(error, "type", "exceed_context_size_error"))
        return 400;
    if (status != 200 || !(cJSON_IsObject(error) || cJSON_IsString(error)))
        return status;

    long code = MAX(json_int(error, "code"), strtol(json_text(error, "code"), NULL, 10));
    return code >= 400 && code < 600 ? code : 400;
}

static struct http_reply *attempt(struct exchange *exchange)
{
    GString *received = g_string_truncate(exchange->received, 0);
    CURLcode code = perform(exchange->curl);
    if (code != CURLE_OK)
        return broken(exchange, code);

    struct http_reply *reply = g_new0(struct http_reply, 1);
    if (exchange->key && strlen(exchange->key) >= SHORTEST_SECRET_KEY)
        hide_key(received, exchange->key);
    reply->json = json_parse(received->str, received->len, NULL);
    curl_easy_getinfo(exchange->curl, CURLINFO_RESPONSE_CODE, &reply->status);
    reply->status = status_within(reply->json, reply->status);
    exchange->may_pass = reply->status == 408 || reply->status == 429 || reply->status >= 500;
    if (reply->status == 200 && reply->json)
        return reply;

    g_autofree char *words = complaint(exchange, reply->json);
    reply->in_doubt = reply->status == 200;
    reply->failure =
        g_strdup_printf("HTTP %ld from %s%s%s%s", reply->status, exchange->host,
                        reply->status == 200 ? ", but no JSON" : "", *words ? ": " : "", words);
    return reply;
}

/* Rate limits count by the minute, so they get longer pauses. Chance keeps clients out of step. */
static double seconds_before_retry(const struct exchange *exchange, long status, int tries)
{
    curl_off_t asked = 0;
    curl_easy_getinfo(exchange->curl, CURLINFO_RETRY_AFTER, &asked);
    if (asked > 0)
        return (double)asked + g_random_double_range(0, 0.25);
    return ldexp(status == 429 ? 1 : 0.25, MIN(tries, 6)) * g_random_double_range(0.5, 1);
}

static double retries_setting(void)
{
    return setting_number("AUDITAI_API_RETRIES", DEFAULT_RETRIES);
}

static struct http_reply *persist(struct exchange *exchange)
{
    double retries = retries_setting();

    for (int tries = 1;; tries++) {
        struct http_reply *reply = attempt(exchange);
        if (!reply->failure || !exchange->may_pass)
            return reply;

        double seconds = seconds_before_retry(exchange, reply->status, tries);
        if (tries <= retries && seconds <= exchange->timeout && pause_for(seconds)) {
            http_reply_free(reply);
            continue;
        }
        g_autofree char *last = reply->failure;
        if (tries <= retries && seconds > exchange->timeout)
            reply->failure = g_strdup_printf("%s (a retry would wait %.0f s)", last, seconds);
        else
            reply->failure = g_strdup_printf(tries > 1 ? "%s (tried %d times)" : "%s", last, tries);
        return reply;
    }
}

/* The slot is kept through the pauses: a server that pushes back then gets fewer requests. */
static struct http_reply *persist_in_slot(struct exchange *exchange)
{
    double deadline = now() + QUEUE_TIMEOUTS * exchange->timeout;
    int slot;

    while ((slot = slot_take(exchange->host)) < 0) {
        if (errno != EADDRINUSE)
            return no_reply(g_strdup_printf("cannot open a socket: %s", g_strerror(errno)));
        if (now() > deadline)
            return no_reply(g_strdup_printf("other runs kept every request slot for %s busy "
                                            "(see AUDITAI_CONCURRENCY)",
                                            exchange->host));
        if (!pause_for(TICK_MILLISECONDS / 1000.0))
            return no_reply(g_strdup("interrupted"));
    }
    struct http_reply *reply = persist(exchange);
    close(slot);
    return reply;
}

/* A query stays last, as in Azure's ?api-version=. A base may already end in the path. */
static char *join_url(const char *base, const char *path)
{
    const char *query = strchrnul(base, '?');
    g_autoptr(GString) url = g_string_new_len(base, query - base);

    while (g_str_has_suffix(url->str, "/"))
        g_string_truncate(url, url->len - 1);
    if (!g_str_has_suffix(url->str, path))
        g_string_append_printf(url, "/%s", path);
    return g_strconcat(url->str, query, NULL);
}

/* Redirects are not followed: the source and the key go only where the user said. */
static void prepare(struct exchange *exchange, const char *url, const char *body)
{
    CURL *curl = exchange->curl;

    exchange->headers = curl_slist_append(NULL, "Content-Type: application/json");
    exchange->headers = curl_slist_append(exchange->headers, "Expect:");
    if (exchange->key) {
        g_autofree char *header = g_strconcat("Authorization: Bearer ", exchange->key, NULL);
        exchange->headers = curl_slist_append(exchange->headers, header);
    }
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, exchange->headers);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "auditai/" AUDITAI_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, exchange->received);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)ceil(exchange->timeout * 1000));

    /* Code meant for a model on this machine must not leave it by way of http_proxy. */
    if (g_regex_match_simple("^(localhost|127(\\.\\d+){3}|::1)(:\\d+)?$", exchange->host, 0, 0))
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
}

/* Before version 7.84, libcurl must not start up in two threads at once. */
static void *start_libcurl(void *unused)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    return unused;
}

static double timeout_setting(void)
{
    return setting_number("AUDITAI_API_TIMEOUT", process_timeout());
}

void http_check_settings(void)
{
    retries_setting();
    timeout_setting();
    slot_count();
}

struct http_reply *http_post(const char *base, const char *path, const char *key, const cJSON *body)
{
    g_autofree char *host = http_host(base);
    if (!host)
        return no_reply(g_strdup("the server's address must start with http:// or https://"));
    if (key && !g_regex_match_simple("\\A[ -~]+\\z", key, G_REGEX_RAW, 0))
        return no_reply(g_strdup("the key holds a line break or a character beyond ASCII"));

    static GOnce started = G_ONCE_INIT;
    g_once(&started, start_libcurl, NULL);

    double timeout = timeout_setting();
    g_autofree char *url = join_url(base, path);
    g_autofree char *text = json_print(body);
    g_autoptr(GString) received = g_string_new(NULL);
    struct exchange exchange = {
        .curl = curl_easy_init(),
        .host = host,
        .key = key,
        .received = received,
        .timeout = timeout > 0 && timeout < G_MAXINT ? timeout : G_MAXINT,
    };

    prepare(&exchange, url, text);
    struct http_reply *reply = persist_in_slot(&exchange);
    curl_easy_cleanup(exchange.curl);
    curl_slist_free_all(exchange.headers);
    return reply;
}
