/* Writes the sources of a bundle into the cache, where they are a project like any other. */
#pragma once

#include "solidity/scope/scope.h"

/* With a scope, also chooses the files to audit. An error's sentence lacks its subject. */
struct project *stage_bundle(const char *path, const struct patterns *patterns, struct scope *scope,
                             GError **error);

/* The bases of the verified contract are its code, wherever they lie: marks their sources. */
void stage_audit_bases(const struct project *project, const struct patterns *patterns,
                       const GPtrArray *sources, struct scope *scope);

/* The name of a staged file within its bundle, or NULL for any other file. Points into `file`. */
const char *staged_name(const char *file);
