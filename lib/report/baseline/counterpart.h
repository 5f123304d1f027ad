/* Which file of the present audit is which file of an earlier one, although the two may have
 * started in other folders or checkouts. */
#pragma once

#include "stream/record.h"

/* The name of a finding's file in the table below. The caller frees it. */
char *counterpart_key(const cJSON *finding);
char *counterpart_key_of(const char *target, const char *file);

/* From the key of each present file that the earlier audit had too, to its key there. */
GHashTable *counterparts_of(const GPtrArray *earlier_records, const GPtrArray *present_records);
