/* The Solidity compilers at hand: the user's native ones, and the makers' npm builds. */
#pragma once

#include "solidity/pragma.h"

struct solc {
    gint64 version;
    char *name;    /* "0.8.20" */
    char *program; /* NULL for an npm build, which is fetched on first need */
};

/* Equal for compilers of one language version, such as all of 0.8. */
gint64 solc_series(const struct solc *solc);

/* One compiler for each version, newest first; a native one stands in for the npm build. Those on
 * PATH and from solc-select and svm are looked for once. */
const GPtrArray *solc_all(void);

/* The compiler that --solc names: a version or a program. */
const struct solc *solc_named(const char *name, GError **error);

/* Adds what tells this compiler from any other. */
void solc_add_to_key(const struct solc *solc, GChecksum *key);

/* Gives standard JSON to a compiler and returns its answer. An npm build stays loaded for the next
 * call, until solc_release. The error starts with "solc VERSION", or "cannot install". */
GString *solc_run(const struct solc *solc, const char *input, GError **error);
void solc_release(void);
