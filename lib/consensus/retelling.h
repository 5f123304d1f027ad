/* Models choose their own type and place for a bug, so one bug may come under several ids. */
#pragma once

#include "stream/record.h"

/* Whether a model speaks for this finding or claim, and no verifier has sorted it out yet. */
bool may_be_retold(const cJSON *claim);

/* Joins the merged findings of one target that tell one bug. One that has joined another is
 * deleted, and its place in the list is NULL. A second call changes nothing. */
void retellings_join(GPtrArray *findings);
