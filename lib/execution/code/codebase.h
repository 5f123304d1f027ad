/* All of a target that one compiler takes, as bytecode, together with the mocks. */
#pragma once

#include "analysis/program/protocol.h"
#include "compile/bytecode.h"
#include "execution/code/artifact.h"

struct codebase {
    const struct target *target;
    const struct solc *solc;
    const char *evm_version;
    enum optimization optimization;
    char *problem; /* why it cannot be run, or NULL; `contracts` then have only names and nodes */

    GPtrArray *sources;            /* of struct source */
    GPtrArray *files;              /* of struct node, one for each source */
    GPtrArray *contracts;          /* of struct artifact: the audited ones that can be deployed */
    GPtrArray *libraries;          /* of struct artifact: those that are linked */
    const struct artifact *set_up; /* the user's set-up contract, or NULL */
    const struct artifact *mocks[MOCK_COUNT];
    GHashTable *silent; /* the selectors of the functions that return nothing */

    GPtrArray *artifacts; /* all of them */
    struct source *mock_source;
    struct arena *arena;
};

/* One for each compiler of the build. `set_up` is the source of the user's set-up contract, or
 * NULL. The list owns them, and the protocol must outlive it. */
GPtrArray *codebases_compile(const struct target *target, const struct build *build,
                             struct protocol *protocol, const struct source *set_up);

Word library_address(unsigned position);

/* The code that these bytes are, whatever their immutables; or NULL. */
const struct code *codebase_recognise(const struct codebase *codebase, struct bytes runtime);
