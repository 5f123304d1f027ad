/* The project around a path that the user named: its top, its folders, and where it ends. */
#pragma once

#include "solidity/manifest.h"

/* A folder, by its real path. */
struct folder {
    char *path;
    struct folder *parent;
    bool is_marked;            /* the top of a project or of a package */
    struct manifest *manifest; /* empty unless it is marked */

    /* Of struct remapping, and NULL until libraries.h needs them. */
    GPtrArray *own_libraries, *nested_libraries, *workspaces;
    struct forge *forge; /* likewise, for imports/forge.h */
};

struct project {
    char *typed;           /* the named folder, or that of the named file, as the user wrote it */
    struct folder *named;  /* the same folder */
    struct folder *root;   /* the nearest marked folder around it, or else itself */
    struct folder *top;    /* the repository or workspace around the root, or else the root */
    struct folder *loose;  /* how far `..` may climb: above the top only if nothing is marked */
    GPtrArray *remappings; /* the user's own */
    GHashTable *staged;    /* for staged sources: from each file name to a list of its paths */
    char *verified;        /* for staged sources: the name of the deployed contract, or NULL */
    const char *package_store; /* that of a Brownie project in it, or NULL */
    GHashTable *stores;        /* the folders elsewhere whose node_modules the project links to */
    GHashTable *listings;      /* for spelling.h */
    GHashTable *folders;       /* those seen so far, by path */
};

typedef struct project Project;

/* `path` is a file or folder that exists. */
struct project *project_around(const char *path);

/* A project that is exactly `folder`, with a manifest, which it takes, instead of files. */
struct project *project_staged(const char *folder, struct manifest *manifest);

void project_free(struct project *project);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Project, project_free)

struct folder *project_folder(struct project *project, const char *real_path);
struct folder *project_folder_of(struct project *project, const char *real_file);

/* Whether `path`, which leads to `real`, is part of the project or of its dependencies. */
bool project_admits(struct project *project, const char *path, const char *real);

/* An absolute path as the user would type it. The caller frees it. */
char *project_typed_path(const struct project *project, const char *path);

/* Whether the folders in this one are other people's packages. */
bool folder_holds_packages(const struct folder *folder);
