/* The knowledge base: the entries of lib/data/knowledge and the user's own reports. */
#pragma once

#include "solidity/target.h"

#define QUERY_TARGET "(query)"

typedef struct knowledge Knowledge;

/* `folders` (which may be NULL) are searched along with those of AUDITAI_KNOWLEDGE. Dies if one of
 * them cannot be listed. */
struct knowledge *knowledge_open(char *const *folders);
void knowledge_close(struct knowledge *knowledge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Knowledge, knowledge_close)

/* Each appends at most `limit` context records to `lines`, best first, and returns the status. */
cJSON *knowledge_for_target(struct knowledge *knowledge, const struct target *target, guint limit,
                            GString *lines);
cJSON *knowledge_for_text(struct knowledge *knowledge, const char *text, guint limit,
                          GString *lines);
