/* Rates each finding by how many detector families agree on it. */
#pragma once

#include "stream/record.h"

typedef struct scorer Scorer;

Scorer *scorer_new(void);
void scorer_free(Scorer *scorer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scorer, scorer_free)

/* Takes the record, which came from `line`. It waits as text, since any later record may tell of
 * another family. */
void scorer_add(Scorer *scorer, cJSON *record, const char *line);

/* Once all are added: sets `line` to the next record, in the order of the input, with
 * `confidence` and `support` on a finding. False at the end. */
bool scorer_next(Scorer *scorer, GString *line);

/* The same for a stage that holds the whole stream, and has changed who agrees. */
void score_in_place(const GPtrArray *records);
