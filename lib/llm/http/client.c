#include "llm/http/client.h"

#include "llm/abridge.h"
#include "llm/http/redact.h"
#include "llm/http/slot.h"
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
    struct http_request *request;
    CURL *curl;
    struct curl_slist *headers;
    const char *host;
    const char *key;
    GString *received;
    double timeout;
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
    g_free(reply->error.message);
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

static struct http_reply *broken(const struct exchange *exchange, CURLcode code)
{
    const char *host = exchange->host;
    curl_off_t sent = 0;
    enum cause cause = CAUSE_UNKNOWN;
    char *failure;

    curl_easy_getinfo(exchange->curl, CURLINFO_SIZE_UPLOAD_T, &sent);
    if (code == CURLE_ABORTED_BY_CALLBACK) {
        failure = g_strdup("interrupted");
    } else if (code == CURLE_WRITE_ERROR) {
        failure = g_strdup_printf("the reply from %s is over the limit of %zu MB", host,
                                  HTTP_REPLY_LIMIT / MEGABYTE);
    } else if (code == CURLE_OPERATION_TIMEDOUT && sent) {
        failure = g_strdup_printf("%s timed out after %g s (see AUDITAI_API_TIMEOUT)", host,
                                  exchange->timeout);
    } else if (sent || code == CURLE_SEND_ERROR || code == CURLE_GOT_NOTHING) {
        cause = CAUSE_PASSING;
        failure = g_strdup_printf("the connection to %s broke: %s", host, curl_easy_strerror(code));
    } else {
        cause = CAUSE_UNREACHABLE;
        failure = g_strdup_printf("cannot reach %s: %s", host, curl_easy_strerror(code));
    }
    struct http_reply *reply = no_reply(failure);
    reply->error.cause = cause;
    reply->in_doubt = sent > 0;
    return reply;
}

void http_hide_key(GString *text, const char *key)
{
    if (key && strlen(key) >= SHORTEST_SECRET_KEY)
        redact_key(text, key);
}

/* Servers echo a wrong key in their complaint, and there even a short one is no common word. */
static char *describe_error(const struct exchange *exchange, const struct server_error *error)
{
    g_autoptr(GString) message = g_string_new(error->message);
    if (exchange->key)
        redact_key(message, exchange->key);

    g_autofree char *words = abridge(message->str, QUOTED_CHARACTERS);
    return g_strdup_printf("HTTP %ld from %s%s%s%s", error->status, exchange->host,
                           error->status == 200 ? ", but no JSON" : "", *words ? ": " : "", words);
}

static struct http_reply *attempt(struct exchange *exchange)
{
    GString *received = g_string_truncate(exchange->received, 0);
    CURLcode code = perform(exchange->curl);
    if (code != CURLE_OK)
        return broken(exchange, code);

    struct http_reply *reply = g_new0(struct http_reply, 1);
    long status = 0;
    curl_easy_getinfo(exchange->curl, CURLINFO_RESPONSE_CODE, &status);
    http_hide_key(received, exchange->key);
    reply->json = json_parse(received->str, received->len, NULL);
    if (status == 200 && reply->json && !server_error_within(reply->json))
        return reply;

    reply->error = server_error_read(status, reply->json, received->str);
    reply->in_doubt = reply->error.status == 200;
    reply->failure = describe_error(exchange, &reply->error);
    return reply;
}

/* Rate limits count by the minute, so their four pauses add up to one. Chance keeps clients out
 * of step. */
static double seconds_before_retry(const struct exchange *exchange,
                                   const struct server_error *error, int tries)
{
    curl_off_t header = 0;
    curl_easy_getinfo(exchange->curl, CURLINFO_RETRY_AFTER, &header);

    double asked = MAX((double)header, error->wait);
    if (asked > 0)
        return asked + g_random_double_range(0, 0.25);
    if (error->cause == CAUSE_RATE)
        return 2 * pow(3, MIN(tries, DEFAULT_RETRIES) - 1) * g_random_double_range(0.75, 1);
    return ldexp(0.25, MIN(tries, 6)) * g_random_double_range(0.5, 1);
}

static double retries_setting(void)
{
    return setting_number("AUDITAI_API_RETRIES", DEFAULT_RETRIES);
}

static struct http_reply *persist(struct exchange *exchange)
{
    double retries = retries_setting();

    for (;;) {
        int tries = ++exchange->request->tries;
        struct http_reply *reply = attempt(exchange);
        if (reply->error.cause != CAUSE_RATE && reply->error.cause != CAUSE_PASSING)
            return reply;

        double seconds = seconds_before_retry(exchange, &reply->error, tries);
        if (tries <= retries && seconds <= exchange->timeout && pause_for(seconds)) {
            reply->try_again =
                exchange->request->metered && (reply->in_doubt || json_get(reply->json, "usage"));
            if (reply->try_again)
                return reply;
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

struct http_reply *http_post(struct http_request *request)
{
    const char *key = request->key;
    g_autofree char *host = http_host(request->base);
    if (!host)
        return no_reply(g_strdup("the server's address must start with http:// or https://"));
    if (key && !g_regex_match_simple("\\A[ -~]+\\z", key, G_REGEX_RAW, 0))
        return no_reply(g_strdup("the key holds a line break or a character beyond ASCII"));

    static GOnce started = G_ONCE_INIT;
    g_once(&started, start_libcurl, NULL);

    double timeout = timeout_setting();
    g_autofree char *url = join_url(request->base, request->path);
    g_autofree char *text = json_print(request->body);
    g_autoptr(GString) received = g_string_new(NULL);
    struct exchange exchange = {
        .request = request,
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
