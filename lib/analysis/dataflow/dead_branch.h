/* Ways around a guard that no call can take, as in `if (x) require(a); if (!x) require(b);`. */
#pragma once

#include "analysis/dataflow/guard.h"

/* As guards_of, knowing that a call cannot skip two branches of which one must be taken. If every
 * call that succeeds passes a guard, all steps are guarded. */
const struct step **guards_of_live_paths(const struct entry *entry, predicate_test *test,
                                         const void *context);
