/* A compiled unit as the analysis sees it. */
#pragma once

#include "analysis/program/program.h"
#include "compile/compile.h"

struct program *unit_program(const struct unit *unit, GError **error);

/* Whether no audited contract derives from this one, so that it is the one to be deployed. */
bool contract_is_most_derived(const struct ast *ast, const struct node *contract);

/* The audited contracts and libraries that are most derived. The list does not own them. */
GPtrArray *contracts_to_audit(const struct ast *ast);

/* A key for what this program derives from the unit, and says of it in the user's paths. */
GChecksum *unit_key_new(const char *purpose, const struct unit *unit);

/* Whether the entry makes so many calls that to pair each with each write would take minutes. */
bool entry_is_overgrown(const struct entry *entry);

/* Adds "Contract.function" to a JSON array of the entries that were too large to analyse. */
void note_cut(cJSON *cut, const struct entry *entry);

/* The status of a family that has analysed `done` units but for the entries in `cut`, and met
 * `error` (or NULL) in the rest. With AUDITAI_ACCEPT_GAPS, those entries are named but leave it ok.
 */
cJSON *build_status(const struct build *build, const struct target *target, const char *family,
                    unsigned done, const GError *error, const cJSON *cut);

/* What the cache holds under a key, or NULL; and the way to put it there, which gives it back. */
cJSON *recall_json(GChecksum *key);
cJSON *keep_json(GChecksum *key, cJSON *value);
