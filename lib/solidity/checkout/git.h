/* Reads a git repository that is not trusted. No hook, filter or configured program runs, nothing
 * is fetched, and nothing in the repository is written. `top` is the top of its work tree. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum git_kind { GIT_FILE, GIT_LINK, GIT_SUBMODULE };

struct git_entry {
    enum git_kind kind;
    char *object;      /* its hash; of a submodule, that of its commit */
    char *path;        /* from the top */
    GString *contents; /* NULL until git_read has filled it */
};

/* The hash of the commit that a revision names. The error is a sentence for the user. */
char *git_commit(const char *top, const char *revision, GError **error);

/* Of struct git_entry: all that a commit holds. */
GPtrArray *git_tree(const char *top, const char *commit, GError **error);

/* Fills in the contents of files and links, as they are stored. */
bool git_read(const char *top, const GPtrArray *entries, GError **error);

/* The paths from the top of what git does not track, ignored or not. A folder stands for all in it.
 */
GPtrArray *git_untracked(const char *top, GError **error);
