/* What the files of Foundry, Hardhat, Truffle and npm say about a folder. They are only read:
 * nothing that they name is run. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define MANIFEST_SIZE_LIMIT ((size_t)1 << 20)

/* Paths are absolute. The lists are never NULL; the strings are when nothing gives them. */
struct manifest {
    char *folder;
    GPtrArray *files; /* those that were read */
    GPtrArray *source_folders;
    GPtrArray *test_folders; /* scripts too */
    GPtrArray *library_folders;
    GPtrArray *remappings; /* of struct remapping */
    GPtrArray *exports;    /* likewise, for what follows the package's name in an import */
    char *package_name;
    char *solc_version;
    char *evm_version;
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

/* The first sensible value stands. A compiler is only ever a version, never a program. */
void manifest_suggest_solc(struct manifest *manifest, const char *version);
void manifest_suggest_evm(struct manifest *manifest, const char *name);
