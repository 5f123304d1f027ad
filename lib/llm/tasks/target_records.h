/* What a stream says about each target, for the stages that have a model judge findings. */
#pragma once

#include "llm/tasks/inquiry.h"

/* The lists point into the stream's records. */
struct target_records {
    const char *name;
    const cJSON *record; /* the target's own, or NULL */
    GPtrArray *findings; /* those that `wanted` chose, sorted by their place */
    GPtrArray *contexts;
    GPtrArray *statuses;
    struct target *target; /* these two are set by target_records_inquire */
    struct inquiry *inquiry;

    GPtrArray *reviews; /* these two are the verifier's; NULL, or of struct review */
    bool asks_again;
};

typedef bool finding_test(const cJSON *finding, const void *data);

/* One for each target, in order of appearance. */
GPtrArray *records_by_target(const GPtrArray *records, finding_test *wanted, const void *data);

/* Reads the target's code, and starts an inquiry whose data is these records. */
void target_records_inquire(struct target_records *group, struct chat *chat, enum shape shape,
                            inquiry_plan *plan);

/* Whether a dry run has left findings of the models still to come. */
bool target_records_await_models(const struct target_records *group);

/* The part that shows a finding's code. NULL, with the reason in `why`, if none does. */
const struct part *target_records_part_for(const struct target_records *group,
                                           const struct inquiry *inquiry, const cJSON *finding,
                                           char **why);

/* A finding as it is put before the model, in about `room` tokens. */
char *target_records_describe(const struct target_records *group, const cJSON *finding, int room);

/* A finding as it is named among the work left undone. */
char *finding_label(const cJSON *finding);

/* Writes all records but the statuses, then `added` (which may be NULL), then the statuses. */
void write_statuses_last(const GPtrArray *records, const GPtrArray *added);
