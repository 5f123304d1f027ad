/* Which files of a project are audited: its own contracts, give or take the user's patterns. */
#pragma once

#include "solidity/scope/pattern.h"

#define TARGET_FILE_LIMIT 20000

/* Paths are as the user would type them. */
struct scope {
    GPtrArray *files;
    GPtrArray *left_out;     /* the folders and files that were set aside */
    GPtrArray *warnings;     /* sentences */
    GPtrArray *strays;       /* the project's own files that it does not build */
    GPtrArray *out_of_scope; /* the files that only --scope keeps from being audited */
    char *proxy; /* a sentence, if an explorer says that the code that runs lies elsewhere */
};

/* Walks the folder that the user named. Fails if there is nothing to audit, or too much. */
bool scope_of_folder(struct project *project, const struct patterns *patterns, struct scope *scope,
                     GError **error);

/* Strays that the sources import are audited with them. The others are left out, with a warning. */
void scope_settle_strays(struct scope *scope, const GPtrArray *sources);
