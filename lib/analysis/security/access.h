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

const char *access_name(enum access access);

static inline bool outsider_can_reach(const struct step *step)
{
    return step->access <= ACCESS_MEMBER;
}
