/* The rest of a project, when only a part of it is audited. */
#pragma once

#include "solidity/target.h"

/* A project with more files than this is not read for the sake of a part of it. */
#define SURROUNDINGS_FILE_LIMIT 2000

struct surroundings {
    GHashTable *own;             /* the canonical paths of the project's own files */
    const struct target *target; /* with all of those, none audited; NULL if it would add none */
};

/* The caller unrefs `own`. Each project is loaded once, and lasts as long as the process. */
struct surroundings surroundings_of(const struct target *target);
