/* Makes one finding of several that share an identity. */
#pragma once

#include "consensus/identity.h"

/* Takes the findings, and returns the best of them, made to speak for all. It affects `heirs`,
 * which may be NULL, unless an engine has named the contracts itself. */
cJSON *group_merge(cJSON **findings, size_t count, const struct identity *identity,
                   const GPtrArray *heirs);

/* Moves the claims of all the findings into one new array, best first and each once. */
cJSON *group_pool_claims(cJSON **findings, size_t count);

/* A new array of the families whose claims vote, sorted. */
cJSON *group_voting_families(const cJSON *claims);

/* Gives the finding the member's reproduction as its `proof`, unless that is one already. */
void group_keep_reproduction(cJSON *finding, const cJSON *member);
