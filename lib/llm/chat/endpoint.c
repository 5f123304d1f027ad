#include "llm/chat/endpoint.h"

#include "llm/http/client.h"
#include "sys/error.h"
#include "sys/options.h"

#include <math.h>

#define MIMO_BASE "https://api.xiaomimimo.com/v1"
#define MIMO_MODEL "mimo-v2.6-pro"

enum {
    MIMO_WINDOW = 1048576,
    USUAL_WINDOW = 131072,
    LARGEST_WINDOW = 1 << 26,
    USUAL_REPLY = 32768,
};

static const struct prices mimo_prices = {true, 0.435, 0.0036, 0.87};

static const char *key_setting(void)
{
    return !setting("AUDITAI_API_KEY") && setting("MIMO_API_KEY") ? "MIMO_API_KEY"
                                                                  : "AUDITAI_API_KEY";
}

static const char *base_setting(void)
{
    return setting("AUDITAI_API_BASE") ? "AUDITAI_API_BASE" : "MIMO_API_BASE";
}

/* A value read from a file saved on Windows ends in a carriage return. */
static char *trimmed_setting(const char *name, const char *otherwise)
{
    return setting(name) ? g_strstrip(g_strdup(setting(name))) : g_strdup(otherwise);
}

static int tokens_setting(const char *name, int otherwise)
{
    double tokens = setting_number(name, otherwise);
    if (tokens < 1 || tokens > LARGEST_WINDOW)
        die(EXIT_UNUSABLE, "%s must be a number of tokens from 1 to %d", name, LARGEST_WINDOW);
    return (int)tokens;
}

static struct prices prices_from(const char *text)
{
    g_auto(GStrv) fields = g_strsplit(text, ",", 0);
    double price[3] = {0};
    bool valid = g_strv_length(fields) == G_N_ELEMENTS(price);

    for (size_t i = 0; valid && i < G_N_ELEMENTS(price); i++) {
        char *end;
        price[i] = g_ascii_strtod(g_strstrip(fields[i]), &end);
        valid = end > fields[i] && !*end && price[i] >= 0 && isfinite(price[i]);
    }
    if (!valid)
        die(EXIT_UNUSABLE, "AUDITAI_PRICES must give the dollars per million input, cached and "
                           "output tokens, such as 2.5,0.25,10");
    return (struct prices){true, price[0], price[1], price[2]};
}

bool endpoint_is_set(void)
{
    return setting(key_setting()) || setting(base_setting());
}

struct endpoint endpoint_from_settings(void)
{
    const char *model = setting("AUDITAI_MODEL") ? setting("AUDITAI_MODEL") : MIMO_MODEL;
    bool is_mimo = g_regex_match_simple("(^|/)mimo-v2\\.[56]-pro$", model, G_REGEX_CASELESS, 0);
    struct endpoint endpoint = {
        .base = trimmed_setting(base_setting(), MIMO_BASE),
        .key = trimmed_setting(key_setting(), NULL),
        .key_setting = key_setting(),
        .model = model,
        .window = tokens_setting("AUDITAI_CONTEXT_TOKENS", is_mimo ? MIMO_WINDOW : USUAL_WINDOW),
        .reply_is_limited = setting("AUDITAI_OUTPUT_TOKENS") != NULL,
    };

    if (setting("AUDITAI_PRICES"))
        endpoint.prices = prices_from(setting("AUDITAI_PRICES"));
    else if (is_mimo)
        endpoint.prices = mimo_prices;

    /* A mistake in these would otherwise show only at the first request. */
    http_check_settings();
    reply_tokens(endpoint.window);

    g_autofree char *host = http_host(endpoint.base);
    if (!host)
        die(EXIT_UNUSABLE, "%s must be a URL such as http://127.0.0.1:8080/v1", base_setting());
    if (endpoint.key && !*endpoint.key)
        die(EXIT_UNUSABLE, "%s is blank", key_setting());

    /* Which region gets the code is not ours to guess. */
    if (endpoint.key && g_str_has_prefix(endpoint.key, "tp-") && !setting(base_setting()))
        endpoint.problem = "a tp- key belongs to a MiMo token plan: set AUDITAI_API_BASE to "
                           "https://token-plan-REGION.xiaomimimo.com/v1, with cn, sgp or ams";
    return endpoint;
}

void endpoint_clear(struct endpoint *endpoint)
{
    g_clear_pointer(&endpoint->base, g_free);
    g_clear_pointer(&endpoint->key, g_free);
}

int reply_tokens(int window)
{
    int wanted = tokens_setting("AUDITAI_OUTPUT_TOKENS", CLAMP(window / 4, 1, USUAL_REPLY));
    return MIN(wanted, window / 2);
}
