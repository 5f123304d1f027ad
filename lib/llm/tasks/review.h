/* The verifier's review of one claim, and what the reviews make of the findings. */
#pragma once

#include "solidity/target.h"
#include "stream/record.h"

struct review {
    cJSON *finding;
    cJSON *claim;     /* one of its sources, or the finding itself if it has none */
    GPtrArray *notes; /* the contexts that were shown for it */

    const cJSON *judgement; /* NULL while there is none */
    const char *failure;    /* why there is none; beside one, it was saved from a failed reply */
    struct review *same_as; /* the claim that is said to tell the same bug better, or NULL */
    bool was_omitted;       /* from a reply that was otherwise whole */
};

/* Adds a review to the list for each claim of the finding that stands. */
void reviews_add(GPtrArray *reviews, cJSON *finding);
void review_free(void *review);

/* Writes the verdicts and impacts into the findings, makes one finding of those that tell one bug,
 * and adds the bugs that the model noticed. `records` is the stream, which owns the findings. */
void reviews_apply(const GPtrArray *reviews, const struct target *target, GPtrArray *records);
