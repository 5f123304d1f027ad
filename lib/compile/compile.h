/* Compiles a target to its typed AST, once for all engines: they meet in the cache. */
#pragma once

#include "solidity/target.h"

/* Sources that one compiler took together. Offsets in the AST are bytes of each source's text.
 * A source is in several units if its importers need different compilers, or if a large project was
 * cut into slices so that an edit recompiles little. */
struct unit {
    char *version;      /* "0.8.20" */
    GPtrArray *sources; /* of struct source, imports included */
    GPtrArray *audited; /* those of them that are audited */
    GString *output;    /* solc's standard JSON output: sources.NAME.ast, legacy to 0.4.11 */
    char *key;          /* the hash of its sources, compiler and settings */
    const struct solc *solc;
    const char *evm_version; /* interned; NULL for the compiler's default */
};

struct build {
    GPtrArray *units;
    char *problem; /* NULL, or names the files left out, with the compiler's line and words */
};

typedef struct build Build;

/* Never NULL. With a problem, the build is partial, or failed if it has no units. */
struct build *compile_target(const struct target *target);

/* Calls `meanwhile`, unless it is NULL, before any wait for a compiler. */
struct build *compile_target_while(const struct target *target, void (*meanwhile)(void));

/* Compiles these of its sources in place of the audited ones. */
struct build *compile_files(const struct target *target, const GPtrArray *sources);

/* How a message names a file: by its path, or by its name in the bundle that it came from. */
const char *source_label(const struct source *source);

void build_free(struct build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)
