/* Changes to merged findings, for when claims prove false, or prove to tell one bug. A claim that
 * moves to a finding of another type or function keeps its `origin`, so that nothing is lost. */
#pragma once

#include "stream/record.h"

/* Makes a merged finding of one that has no sources, in place. Gives its first claim. */
cJSON *finding_open(cJSON *finding);

/* A new finding that says only what this claim of a merged one says, and where it said it. */
cJSON *finding_of_claim(const cJSON *finding, const cJSON *claim);

/* Neither finding is a valid record again until finding_elect. */
void finding_move_claim(cJSON *from, cJSON *claim, cJSON *to);
void finding_move_all_claims(cJSON *from, cJSON *to);

/* Lets the best claim speak for the finding, and counts the families that still agree. */
void finding_elect(cJSON *finding);

/* For a finding that a run has reproduced: undoes its rejection, and that of its speaker. */
void finding_reinstate(cJSON *finding);
