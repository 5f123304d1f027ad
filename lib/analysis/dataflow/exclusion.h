/* Branches that exclude each other although the CFG leads from one to the other, as in
 * `if (x) ...; if (!x) ...`. */
#pragma once

#include "analysis/dataflow/guard.h"

/* A predicate_test: whether it cannot hold in one call with some item of an array of predicates. */
bool predicate_contradicts(const struct predicate *predicate, const void *context);

/* By the index of each step of the entry: a check that no successful call passes together with both
 * that step and this one, or NULL. The caller frees the array. */
const struct step **steps_excluded_by(const struct step *step);

/* Whether that is so for one other step. */
bool step_excludes(const struct step *step, const struct step *other);
