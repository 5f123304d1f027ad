/* A claim is what one engine said about a finding: an entry of a merged finding's `sources`. */
#pragma once

#include "stream/record.h"

/* The claim that an unmerged finding makes: all of it but what its key already says. */
cJSON *claim_of(const cJSON *finding);

/* The id, type and place under which a claim was made, if they are not its finding's; or NULL. */
const cJSON *claim_origin(const cJSON *claim);

/* Whether a claim or a finding counts as agreement: it is neither rejected nor ungrounded. */
bool claim_votes(const cJSON *claim);

/* Negative when `a` should speak for the merged finding rather than `b`; 0 if they are the same. */
int claim_compare(const cJSON *a, const cJSON *b);

/* As claim_compare, on being rejected or ungrounded alone. */
int claim_compare_standing(const cJSON *a, const cJSON *b);
