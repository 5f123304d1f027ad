/* All that decides the result of an audit, as hashes. Each call returns a new string.
 *
 * A digest stands for contents, so it is the same whenever they are. A stamp changes for good with
 * any write to one of the files, even a write that is undone afterwards. */
#pragma once

#include "stream/record.h"

/* The target's record, sources, imports and project files. */
char *target_digest(const cJSON *record, char **stamp);

/* The rest: AuditAI and its tools, the working directory, the environment, the `options` for
 * detect, and the user's programs, data and knowledge. */
char *settings_digest(char **options);
char *settings_stamp(char **options);
