/* The targets of an audit as they were at a revision. */
#pragma once

#include "stream/json.h"

/* The variable that names a file of earlier target records. Each has `later`, the name of the
 * present target; `since`, the commit; `renames`; and `spellings`, from earlier folders to present
 * ones. */
#define EARLIER_TARGETS "AUDITAI_EARLIER"

typedef struct earlier {
    GPtrArray *targets; /* their records. A target that did not exist then has none. */
    GPtrArray *snapshots;
} Earlier;

/* `options` are those that the command `targets` was given for the present records. */
struct earlier *earlier_new(const GPtrArray *present, const char *revision,
                            const GPtrArray *options, GError **error);
void earlier_free(struct earlier *earlier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Earlier, earlier_free)

/* The path of a file as it was at the revision, or NULL. The caller frees it. */
char *earlier_file(const struct earlier *earlier, const char *path);

/* Gives every path in a record about an earlier target the spelling that it has in the present. */
void earlier_respell(const cJSON *earlier_target, cJSON *record);
