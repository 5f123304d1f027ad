#include "llm/chat/usage.h"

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

/* Gemini counts thinking in the total alone, and others count it beside the completion. */
static double output_of(const cJSON *reported, double input)
{
    double completion = amount(reported, "completion_tokens");
    double reasoning = amount(json_get(reported, "completion_tokens_details"), "reasoning_tokens");

    return floor(MAX(amount(reported, "total_tokens") - input,
                     reasoning > completion ? reasoning + completion : completion));
}

/* With the user's own key (BYOK), OpenRouter's `cost` is only its fee, and the provider sends a
 * bill of its own. Otherwise the upstream cost is a part of `cost`. */
static double cost_of(const cJSON *reported, double at_our_prices)
{
    double cost = amount(reported, "cost");
    double upstream = amount(json_get(reported, "cost_details"), "upstream_inference_cost");
    const cJSON *own_key = json_get(reported, "is_byok");

    if (own_key ? cJSON_IsTrue(own_key) : upstream > cost)
        return cost + (upstream > 0 ? upstream : at_our_prices);
    return cost > 0 ? cost : at_our_prices;
}

struct usage usage_reported(const struct prices *prices, const cJSON *reported)
{
    double input = floor(amount(reported, "prompt_tokens"));
    double cached = floor(MAX(amount(json_get(reported, "prompt_tokens_details"), "cached_tokens"),
                              amount(reported, "prompt_cache_hit_tokens")));

    /* Some gateways count the cached tokens beside the prompt's, not among them. */
    if (cached > input)
        input += cached;

    struct usage usage = usage_priced(prices, input, cached, output_of(reported, input));
    usage.cost = cost_of(reported, usage.cost);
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
