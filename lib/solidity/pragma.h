/* Compiler versions, and the ranges of them that `pragma solidity` allows. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A version is one number, so that versions compare with < and ==. */
#define VERSION(major, minor, patch) (((gint64)(major) << 32) + ((gint64)(minor) << 16) + (patch))
#define NO_VERSION ((gint64)-1)

/* Reads "0.8.20", "v0.8.20+commit.a1b79de6" or "0.8.23-fixed"; anything else is NO_VERSION. */
gint64 version_parse(const char *text);

/* "0.8.20". The caller frees it. */
char *version_print(gint64 version);

/* A set of versions. */
typedef struct range Range;

struct range *range_any(void);

/* Reads what stands between `pragma solidity` and `;` as solc does. NULL if solc would not. */
struct range *range_parse(const char *text);

void range_free(struct range *range);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Range, range_free)

/* Leaves in `range` only the versions that `other` allows too. */
void range_narrow(struct range *range, const struct range *other);

bool range_allows(const struct range *range, gint64 version);
bool range_is_any(const struct range *range);
bool range_is_empty(const struct range *range);

/* The oldest version allowed; NO_VERSION for an empty range. */
gint64 range_lowest(const struct range *range);

/* In a form that range_parse reads: "0.8.20", ">=0.6.2 <0.8.0", "*". The caller frees it. */
char *range_print(const struct range *range);
