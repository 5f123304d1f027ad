#include "llm/usage.h"

#include <math.h>

struct usage usage_priced(const struct prices *prices, double input, double cached, double output)
{
    double cost =
        (input - cached) * prices->input + cached * prices->cached + output * prices->output;
    return (struct usage){
        .requests = 1,
        .input_tokens = input,
        .cached_tokens = cached,
        .output_tokens = output,
        .cost = cost / 1e6,
    };
}

static double amount(const cJSON *object, const char *key)
{
    double number = cJSON_GetNumberValue(json_get(object, key));
    return number > 0 ? MIN(number, G_MAXINT) : 0;
}

struct usage usage_reported(const struct prices *prices, const cJSON *reported)
{
    double input = floor(amount(reported, "prompt_tokens"));
    double output = floor(amount(reported, "completion_tokens"));
    double cached = floor(MAX(amount(json_get(reported, "prompt_tokens_details"), "cached_tokens"),
                              amount(reported, "prompt_cache_hit_tokens")));

    /* Some gateways count the cached tokens beside the prompt's, not among them. */
    struct usage usage =
        usage_priced(prices, cached > input ? input + cached : input, cached, output);
    if (amount(reported, "cost") > 0)
        usage.cost = amount(reported, "cost");
    return usage;
}

void usage_add(struct usage *total, const struct usage *more)
{
    total->requests += more->requests;
    total->cached_requests += more->cached_requests;
    total->input_tokens += more->input_tokens;
    total->cached_tokens += more->cached_tokens;
    total->output_tokens += more->output_tokens;
    total->cost += more->cost;
    total->estimated |= more->estimated;
}

cJSON *usage_json(const struct usage *usage, const struct prices *prices)
{
    cJSON *json = cJSON_CreateObject();

    json_set_number(json, "requests", usage->requests);
    json_set_number(json, "cached_requests", usage->cached_requests);
    json_set_number(json, "input_tokens", usage->input_tokens);
    json_set_number(json, "cached_tokens", usage->cached_tokens);
    json_set_number(json, "output_tokens", usage->output_tokens);
    if (prices->known || usage->cost > 0)
        json_set_number(json, "cost", round(usage->cost * 1e8) / 1e8);
    if (usage->estimated)
        json_set_bool(json, "estimated", true);
    return json;
}
