/* What the files of Foundry, Hardhat, Truffle, Brownie and npm say about a folder. They are only
 * read: nothing that they name is run. */
#pragma once

#include "stream/json.h"

#define MANIFEST_SIZE_LIMIT ((size_t)1 << 20)

/* Paths are absolute. The lists are never NULL; the strings are when nothing gives them. */
struct manifest {
    char *folder;
    GPtrArray *files; /* those that were read */
    GPtrArray *source_folders;
    GPtrArray *test_folders; /* scripts too */
    GPtrArray *library_folders;
    GPtrArray *include_folders;
    GPtrArray *skipped_paths; /* globs of the files that are not built */
    GPtrArray *skipped_names; /* parts of the names of such files */
    GPtrArray *remappings;    /* of struct remapping */
    GPtrArray *preferences;   /* of struct preference */
    cJSON *exports;           /* as in package.json, or NULL */
    char *package_name;
    char *package_store; /* the folder outside the project where Brownie installs packages */
    bool uses_foundry;
    bool infers_remappings; /* as Foundry does unless told not to */
    bool uses_node;         /* Hardhat or Truffle builds it */
    bool is_module;         /* an ES module, as projects of Hardhat 3 are */
    bool has_workspaces;
    GPtrArray *warnings; /* a sentence for each thing that could not be understood */
};

/* Whether a framework, a package manager or git marks this folder as the top of a project. */
bool folder_is_marked(const char *folder);

/* An empty manifest, and one filled from the files in its folder. */
struct manifest *manifest_new(const char *folder);
struct manifest *manifest_read(const char *folder);
void manifest_free(struct manifest *manifest);

/* Adds what `text` says, if `name` is a file that is understood, such as "foundry.toml". */
void manifest_add(struct manifest *manifest, const char *name, const char *text);

/* False if `text` is no remapping. */
bool manifest_add_remapping(struct manifest *manifest, const char *text);

/* The text of a further file, which is noted in the manifest; NULL, with a warning, on failure. */
GString *manifest_load(struct manifest *manifest, const char *path);

/* Adds to one of the manifest's lists a path as seen from its folder. */
void manifest_add_path(const struct manifest *manifest, GPtrArray *paths, const char *relative);
