/* Searches of a whole entry, without regard to the order of its steps. Each gives the first step
 * that it finds, or NULL. */
#pragma once

#include "analysis/dataflow/guard.h"

/* A check with a comparison that passes the test. */
const struct step *entry_comparing(const struct entry *entry, predicate_test *test,
                                   const void *context);

/* Such a check on some path through the step, as opposed to a branch that excludes it. */
const struct step *check_beside(const struct step *step, predicate_test *test, const void *context);

/* A write that may change the slot. */
const struct step *entry_writing(const struct entry *entry, const struct slot *slot);

/* A write, or a call that may change state. */
const struct step *entry_effect(const struct entry *entry);

/* Whether the value, or something computed from it, is returned. */
bool entry_returns(const struct entry *entry, const struct value *value);

/* Whether the entry reverts if the call fails. */
bool call_must_succeed(const struct step *step);
