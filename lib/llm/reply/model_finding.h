/* An entry in a model's list of findings, made into a record. */
#pragma once

#include "solidity/target.h"

/* `class` is the type that the model was asked about, or NULL. Gives NULL for a finding in
 * imported code that no audited contract inherits. */
cJSON *model_finding_record(const cJSON *entry, const struct target *target, const char *family,
                            const char *class);

/* Adds the finding to the list, which takes it, unless that has one of its type at its place. The
 * first `earlier` came from other replies, which may word the same bug in another way; within one
 * reply, other words are another bug. */
void findings_add_new(GPtrArray *findings, guint earlier, cJSON *finding);
