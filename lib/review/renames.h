/* A finding's id depends on its file's name, but a file that is only renamed has no new bugs. */
#pragma once

#include "review/snapshot.h"
#include "stream/json.h"

/* An object, from the path in the snapshot of each audited file that is gone to the path there of
 * the new file that has the same contracts. The arrays are the `files` of the two targets. */
cJSON *renames_between(const struct snapshot *snapshot, const cJSON *earlier_files,
                       const cJSON *present_files);

/* Moves a record of the earlier audit to the new names, and gives a finding the id that it would
 * have had there. That puts files in the snapshot, so the audit must be over. */
void renames_apply(const cJSON *renames, cJSON *record);
