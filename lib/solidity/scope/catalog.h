/* Which of a project's own contracts may stand behind each of its types, by outlines alone.
 *
 * It covers the whole project even if one file is audited. It needs no compiler, so it can tell
 * beforehand which files a result may depend on. */
#pragma once

#include "solidity/target.h"

typedef struct catalog Catalog;

/* A type with more is taken for a standard that any code may meet. To follow each call into each of
 * them would take quadratic time. */
enum { CATALOG_MOST_IMPLEMENTERS = 32 };

/* A contract, and the target in which it can be compiled. */
struct listing {
    const struct target *target;
    const struct source *source;
    const struct span *span;
    bool inherits; /* the type that was asked about, rather than only resembling it */
};

struct catalog *catalog_new(const struct target *target);
void catalog_free(struct catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)

/* Of struct listing: the deployable contracts that inherit the type declared under that name. If
 * none does, those that define most of the names of its functions. It is empty for a type from a
 * dependency, which any contract in the world may implement. The catalog keeps the list. */
const GPtrArray *catalog_implementers(struct catalog *catalog, const struct source *source,
                                      const char *name);

/* Of struct source: the other files whose code may run in a call that starts in these. */
GPtrArray *catalog_callees(struct catalog *catalog, const GPtrArray *sources);

/* Adds those files to a key, and which of the sources are the project's own. */
void catalog_add_to_key(struct catalog *catalog, const GPtrArray *sources, GChecksum *key);
