/* What a stream says about each target, for the stages that have a model judge findings. */
#pragma once

#include "llm/inquiry.h"

/* The lists point into the stream's records. */
struct dossier {
    const char *name;
    const cJSON *record; /* the target's own, or NULL */
    GPtrArray
        *findings; /* those that `wanted` chose, in an order that the input's does not affect */
    GPtrArray *contexts;
    GPtrArray *statuses;
    struct target *target; /* these two are set by dossier_inquire */
    struct inquiry *inquiry;
};

typedef bool finding_test(const cJSON *finding, const void *data);

/* One dossier per target, in order of appearance. */
GPtrArray *dossiers_of(const GPtrArray *records, finding_test *wanted, const void *data);

/* Reads the target's code, and starts an inquiry whose data is the dossier. */
void dossier_inquire(struct dossier *dossier, struct chat *chat, enum shape shape,
                     inquiry_plan *plan);

/* The part that shows a finding's code. NULL, with the reason in `why`, if none does. */
const struct part *dossier_part_for(const struct dossier *dossier, const struct inquiry *inquiry,
                                    const cJSON *finding, char **why);

/* A finding as it is put before the model, in about `room` tokens. */
char *dossier_describe(const struct dossier *dossier, const cJSON *finding, int room);

/* A finding as it is named among the work left undone. */
char *finding_label(const cJSON *finding);

/* Writes all records but the statuses, then `added` (which may be NULL), then the statuses. */
void write_statuses_last(const GPtrArray *records, const GPtrArray *added);
