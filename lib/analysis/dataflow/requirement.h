/* Requirements: the predicates that an entry insists on, by reverting otherwise. */
#pragma once

#include "analysis/dataflow/guard.h"

/* Of struct predicate, in the order of their checks. The caller frees the array. */
GArray *entry_requirements(const struct entry *entry);

/* The first check of a requirement that passes the test, or NULL. */
const struct step *entry_requiring(const struct entry *entry, predicate_test *test,
                                   const void *context);

/* Whether the two cannot both hold. */
bool predicates_conflict(const struct predicate *one, const struct predicate *other);

/* For each step by its index, a check that rules it out, or NULL. That check dominates the step and
 * conflicts with another that does, as `to != 0` does with a helper's `if (to == 0)`. The caller
 * frees the array. */
const struct step **entry_conflicts(const struct entry *entry);

/* Loops over an array of struct predicate. */
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration takes no parentheses
#define FOR_EACH_PREDICATE(item, array)                                                            \
    for (const struct predicate *item = (const void *)(array)->data;                               \
         item && item < &g_array_index(array, struct predicate, (array)->len); item++)
// NOLINTEND(bugprone-macro-parentheses)
