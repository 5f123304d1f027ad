/* What the statuses of a stream say: which engines ran, at what cost, and what is missing. */
#pragma once

#include "stream/record.h"

/* The `target` of a failure that concerns the whole stream, such as a bad line. */
#define NO_TARGET "-"

struct usage {
    double requests, cached_requests;
    double input_tokens, cached_tokens, output_tokens;
    double cost;
    bool unpriced; /* some tokens came with no cost */
};

/* One family's work on all the targets. */
struct family_summary {
    const char *name;
    bool votes;
    unsigned targets[STATE_FAILED + 1];      /* how many ended in each state */
    int examined, examinable;                /* functions that change state, as a model counts */
    GPtrArray *skip_reasons, *accepted_gaps; /* in words: each once, in order of appearance */
    GPtrArray *executions; /* the statuses that tell how much of the code could be run */
};

struct coverage {
    GPtrArray *targets;  /* of names, in order of appearance */
    GPtrArray *families; /* of struct family_summary, those that worked first */
    GPtrArray *failures; /* of statuses: all that makes the audit incomplete, `missing` included */
    GPtrArray *missing;  /* of failed statuses, made here for what the stream does not mention */
    GPtrArray *invariants; /* the statuses that list some */
    struct usage spent, estimated;
    GHashTable *by_target;
};

/* The result points into the records. */
struct coverage *coverage_new(const GPtrArray *records);
void coverage_free(struct coverage *coverage);

bool coverage_is_complete(const struct coverage *coverage);

/* The record of a target, or NULL if the stream has none. */
const cJSON *coverage_target(const struct coverage *coverage, const char *target);

/* The worst status of a family on a target, or NULL. */
const cJSON *coverage_status(const struct coverage *coverage, const char *target,
                             const char *family);
