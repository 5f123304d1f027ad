/* Tokens and money spent: the `usage` of a status. */
#pragma once

#include "llm/chat/endpoint.h"
#include "stream/json.h"

struct usage {
    int requests;        /* sent to the server */
    int cached_requests; /* answered from our cache instead */
    double input_tokens;
    double cached_tokens; /* those of the input that the provider's prefix cache held */
    double output_tokens;
    double cost; /* dollars */
    bool estimated;
};

/* One request with these counts, at these prices. */
struct usage usage_priced(const struct prices *prices, double input, double cached, double output);

/* One request, as the `usage` object of its reply tells it. */
struct usage usage_reported(const struct prices *prices, const cJSON *reported);

void usage_add(struct usage *total, const struct usage *more);

/* It has no cost if that is unknown. */
cJSON *usage_json(const struct usage *usage, const struct prices *prices);
