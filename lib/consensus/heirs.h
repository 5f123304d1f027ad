/* Which deployable contracts run a piece of code, as far as the sources tell without a compiler. */
#pragma once

#include "solidity/target.h"

typedef struct heirs Heirs;

/* Takes the target. */
Heirs *heirs_new(struct target *target);
void heirs_free(Heirs *heirs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Heirs, heirs_free)

/* A new list of "file:Contract": the audited contracts that are neither abstract nor a base of
 * another, and that inherit `contract`, or are it. With a function, an heir that overrides it and
 * does not call it is left out. `path` is absolute. NULL if the target lacks the contract. */
GPtrArray *heirs_running(const Heirs *heirs, const char *path, const struct span *contract,
                         const struct span *function);
