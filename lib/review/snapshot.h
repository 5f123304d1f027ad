/* A repository's sources as they were at a revision, in a temporary folder.
 *
 * What git does not track, such as node_modules, is borrowed from the work tree, so that imports
 * resolve. So is a submodule that lacks the commit which the revision names. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct snapshot {
    char *top;    /* of the work tree */
    char *folder; /* that stands for it */
    char *commit;
    GHashTable *committed; /* the files that come from the revision, by their path in `folder` */
} Snapshot;

/* It has what an audit may read, and the files at the absolute paths in `named`. */
struct snapshot *snapshot_new(const char *top, const char *revision, const GPtrArray *named,
                              GError **error);
void snapshot_free(struct snapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Snapshot, snapshot_free)

/* What stands for an absolute path of the work tree, and the way back. Each gives NULL for a path
 * that lies elsewhere. The caller frees the result. */
char *snapshot_path(const struct snapshot *snapshot, const char *present);
char *snapshot_origin(const struct snapshot *snapshot, const char *earlier);

/* Frees a path in the snapshot for a new file. False if a link would lead it out. */
bool snapshot_make_room(const struct snapshot *snapshot, const char *earlier);
