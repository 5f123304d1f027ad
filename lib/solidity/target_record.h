/* Targets to records and back. A record holds the choice of files, and no more that could go
 * stale: an engine reads the sources as they are, and follows their imports itself. */
#pragma once

#include "solidity/target.h"

/* The record for a target without a problem. */
cJSON *target_record(const struct target *target);

/* An engine's input: the targets for `paths`, or without any, the target records on stdin. */
GPtrArray *targets_for_engine(char **paths);

/* The same for a command that takes --scope, whose file may be NULL. Dies if that is of no use. */
GPtrArray *targets_in_scope(char **paths, const char *scope_path);

/* Never NULL: see `problem`. A record with only `target` and `files` is resolved afresh. */
struct target *target_from_record(const cJSON *record);

/* As target_from_record, but the files outside its scope count as audited too. */
struct target *whole_target_from_record(const cJSON *record);

/* For a stage: the target of that name among `records`, or else resolved from the name. */
struct target *target_in_stream(const GPtrArray *records, const char *name);
