/* The file of --scope: a list, a table or a tree of paths, as contests publish it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define SCOPE_FILE_LIMIT ((size_t)1 << 20)
#define SCOPE_LINE_LIMIT 16384
#define SCOPE_ENTRY_LIMIT 20000

/* A path or a glob. */
struct scope_entry {
    int line;
    GPtrArray
        *readings; /* what it may mean, the likeliest first: a link has a text and an address */
    bool excludes;
    bool has_matched; /* in any target so far */
};

struct scope_file {
    char *path;
    GPtrArray *entries; /* of struct scope_entry */
};

typedef struct scope_file ScopeFile;

/* Both fail unless it lists something to audit. */
struct scope_file *scope_file_read(const char *path, GError **error);
struct scope_file *scope_file_parse(const char *path, const char *bytes, size_t length,
                                    GError **error);

void scope_file_free(struct scope_file *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScopeFile, scope_file_free)

/* Names on stderr each entry that has matched nothing. Returns one sentence about them all, for the
 * caller to free, or NULL. */
char *scope_file_tell_unmatched(const struct scope_file *file);
