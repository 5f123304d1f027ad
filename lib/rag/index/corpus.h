/* A corpus: the Markdown files under one folder, listed without reading them. */
#pragma once

#include <glib.h>

struct corpus {
    char *path;         /* as the user gave it */
    GHashTable *stamps; /* each file's path within it, to a text that changes when the file does */
    char *fingerprint;  /* changes when a file is added, changed or removed */
    char *problem;      /* NULL, or names a part of it that cannot be listed */
};

/* Follows links, and leaves out hidden names and node_modules. */
struct corpus *corpus_list(const char *path, GError **error);

void corpus_free(struct corpus *corpus);
