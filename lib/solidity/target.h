/* A target: what one path on the command line asks to audit, with all that it imports.
 * Each import in its sources is a relative path between their names: none needs a remapping. */
#pragma once

#include "solidity/scope/scope.h"
#include "solidity/scope/scope_file.h"
#include "solidity/source.h"
#include "stream/record.h"

struct target {
    char *name;             /* the `target` field of every record about it */
    char *root;             /* the project's folder */
    GPtrArray *sources;     /* of struct source: the audited files and their imports, by name */
    char *solc;             /* the version or program that the user chose with --solc, or NULL */
    char *evm_version;      /* the one that the user chose with --evm-version, or NULL */
    GPtrArray *preferences; /* of struct preference: the project's choice of compilers */
    bool has_given_preferences; /* they come from its record, and not from its project */
    char *problem;              /* why there is nothing to audit; the sources are then empty */
    bool is_void; /* whether that is because the path holds no code, so that none is missed */

    /* What only the target's record tells. */
    char **user_remappings;
    char *scope_path;
    GPtrArray *manifests; /* the paths of the project files that were read */
    struct scope scope;
};

typedef struct target Target;

/* The user's choices. Any may be NULL. */
struct choices {
    struct patterns patterns;
    char **remappings;
    char *solc, *evm_version;
    struct scope_file *scope_file; /* notes which of its entries have matched */
};

bool choices_check(const struct choices *choices, GError **error);

/* The target for a file, a folder or a bundle. Never NULL: see `problem`. */
struct target *target_resolve(const char *path, const struct choices *choices);

/* As target_resolve, but the files to audit are given. */
struct target *target_of_files(const char *name, const GPtrArray *files,
                               const struct choices *choices);

/* A new target that audits `more` files as well. */
struct target *target_widened(const struct target *target, const GPtrArray *more);

void target_free(struct target *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Target, target_free)

const struct source *target_source_named(const struct target *target, const char *name);

/* Adds all that an engine's result may depend on: names, paths, texts and settings. */
void target_add_to_key(const struct target *target, GChecksum *key);
