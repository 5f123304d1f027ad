/* Tells from the state of a project why an import is missing, and what to do about it. */
#pragma once

#include "solidity/project.h"

/* The start of an import that names its package: "@scope/name" or "name". The caller frees it. */
char *package_in(const char *import);

struct advice {
    char *cause;     /* "a git submodule is not checked out" */
    char *cure;      /* "run `git submodule update --init --recursive` in vault" */
    bool is_command; /* one that installs, and so cures other imports too */
};

typedef struct advice Advice;

/* `home` is the folder of the importing file. Never NULL. */
struct advice *advice_for(const struct project *project, const struct folder *home,
                          const char *import);

void advice_free(struct advice *advice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Advice, advice_free)
