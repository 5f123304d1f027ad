/* Who may call: sets `access`, `gate` and `once` of each step, and the writers of each slot. */
#pragma once

#include "analysis/dataflow/guard.h"

void infer_access(struct contract *contract);

/* Whom a predicate lets by. ACCESS_ANYONE if it says nothing of who calls. */
enum access predicate_access(const struct predicate *predicate);

/* The state that a predicate looks the caller up in, or compares them with; or NULL. */
const struct value *predicate_authority(const struct predicate *predicate);

/* Whether it holds a sum that is added to or taken from, as opposed to a rank or a flag. */
bool slot_is_amount(const struct slot *slot);

/* Who has a say in what a value is. */
enum access trust_in(const struct value *value);

/* Whether it is made of constants and immutables, which not even delegated code can change. */
bool value_is_unchangeable(const struct value *value);

/* A predicate_test for `address(this) != self`, which holds only under a delegatecall. */
bool predicate_needs_proxy(const struct predicate *predicate, const void *unused);

/* Whether the step lies in an initializer that the constructor has used up. Only a proxy or a clone
 * can run it, and those are set up as they are made. */
bool step_initializes_proxy(const struct step *step);

const char *access_name(enum access access);

static inline bool outsider_can_reach(const struct step *step)
{
    return step->access <= ACCESS_MEMBER;
}
