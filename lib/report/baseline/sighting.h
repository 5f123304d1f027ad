/* Findings as a baseline compares them. */
#pragma once

#include "report/claims.h"

/* All that a stream says of one id in one file: a merged finding, or several unmerged ones. */
struct sighting {
    char *file; /* as counterpart_key names it */
    enum impact impact;
    GArray *claims;
    GPtrArray *findings;
    GPtrArray *joined; /* its claims of another origin, as findings that are sighted there */
};

/* The sightings of a stream, by sighting_key. They point into the records. */
GHashTable *sightings_in(const GPtrArray *records);
char *sighting_key(const char *id, const char *file);

/* Whether a claim of that family, or with NULL of any, has a column. */
bool sighting_has_columns(const struct sighting *sighting, const char *family);

/* Whether it is worse than it was, holds another bug, or affects another contract. `ran` is the
 * set of the families that completed the earlier audit. */
bool sighting_has_grown(const struct sighting *old, const struct sighting *now, GHashTable *ran);
