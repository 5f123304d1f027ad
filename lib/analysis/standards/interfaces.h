/* What the functions of tokens, pools, feeds and callbacks mean, by lib/data/interfaces.tsv and the
 * user's own rows. The first use reads the files, and ends the program if a row is malformed. */
#pragma once

#include "analysis/standards/meaning.h"

typedef bool meaning_test(const struct meaning *meaning, const void *context);

/* The first row that gives a function of this name the role, and passes the test if there is one.
 * It is NULL too if an earlier row that passes has ROLE_NOTHING. */
const struct meaning *meaning_find(const char *name, enum role role, meaning_test *test,
                                   const void *context);

/* Whether some function of this name has the role, whatever its arguments. */
bool name_has_role(const char *name, enum role role);

/* Whether a row names this very function, in any role. */
bool name_is_standard(const char *name);

/* From eight hexadecimal digits in lower case to the name of a function. */
GHashTable *interface_selectors(void);

/* A hash of the rows, for the keys of the cache. */
const char *interfaces_digest(void);
