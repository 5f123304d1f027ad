/* Remappings, written `context:prefix=target`: imports that begin with the prefix, in files whose
 * path begins with the context, are looked up under the target. */
#pragma once

#include <glib.h>

struct remapping {
    char *context; /* the start of an absolute path, or "" for all files */
    char *prefix;
    char *target; /* an absolute path */
};

/* An empty list that owns its remappings. */
GPtrArray *remappings_new(void);

/* `context` and `target` are taken as seen from `folder`. */
struct remapping *remapping_new(const char *context, const char *prefix, const char *target,
                                const char *folder);

/* NULL if `text` is no remapping. */
struct remapping *remapping_parse(const char *text, const char *folder);

void remapping_free(struct remapping *remapping);

/* Where `import` in the file `importer` leads; NULL if the remapping does not apply. */
char *remapping_apply(const struct remapping *remapping, const char *importer, const char *import);

/* As solc chooses: the longest context, then the longest prefix, then the last. Or NULL. */
const struct remapping *remappings_choose(const GPtrArray *remappings, const char *importer,
                                          const char *import);
