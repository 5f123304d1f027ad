/* Gathering like with like, so that a report says each thing once. */
#pragma once

#include <glib.h>

/* A new string that is equal for the items of one group. */
typedef char *group_key(const void *item, const void *context);

/* Of GPtrArray: the groups, and the items of each, in order of appearance. */
GPtrArray *group_by(const GPtrArray *items, group_key *key_of, const void *context);
