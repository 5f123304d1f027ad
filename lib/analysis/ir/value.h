/* Questions about SSA values. Each accepts NULL, and answers no. */
#pragma once

#include "analysis/ir/ir.h"

/* Whether it is that operation or global. */
static inline bool value_is(const struct value *value, enum op op)
{
    return value && value->op == op;
}

/* Whether it is `x.name`, of something in memory or calldata. */
bool value_is_member(const struct value *value, const char *name);

/* Whether it is a constant of that kind. A double serves to write a threshold such as 1e18, and the
 * comparison with it is exact. */
bool value_is_string(const struct value *value);
bool value_is_number(const struct value *value, double number);
bool value_is_at_least(const struct value *value, double least);
bool value_is_at_most(const struct value *value, double most);

/* A value_test: whether it is a hash. */
bool value_is_hash(const struct value *value, const void *unused);

/* Whether it is the block's time or number. */
bool value_is_clock(const struct value *value);

/* Whether it is msg.sender, or the sender that a trusted forwarder reports under ERC-2771. */
bool value_is_caller(const struct value *value);

/* Whether they are surely equal, by their value numbers: the same computation, with no change of
 * state between their reads. */
bool value_same(const struct value *one, const struct value *other);

/* The same computation, whenever its reads and calls were made. It holds across entries, where
 * arguments are alike by position. A place is alike to the state read from it. */
bool value_alike(const struct value *one, const struct value *other);

/* Whether two places or states are of one account or item: the keys that both have are alike. */
bool values_share_keys(const struct value *one, const struct value *other);

/* The value without its casts. State that this call wrote becomes the value that was written. */
const struct value *value_plain(const struct value *value);

typedef bool value_test(const struct value *value, const void *context);

/* As value_tests: whether it is the same as another value, a read of a slot, or msg.value. */
bool value_is_same(const struct value *value, const void *other);
bool value_is_read_of(const struct value *value, const void *slot);
bool value_is_payment(const struct value *value, const void *unused);

/* The first part of a value, itself included, that passes the test, or NULL. value_find stops at
 * state and replies; value_trace goes on into their keys, receivers and arguments. */
const struct value *value_find(const struct value *value, value_test *test, const void *context);
const struct value *value_trace(const struct value *value, value_test *test, const void *context);

/* As value_find, over the alternatives of phis only. */
const struct value *value_may_be(const struct value *value, value_test *test, const void *context);

/* Whether value_find meets a value that is the same as `part`. */
bool value_contains(const struct value *value, const struct value *part);

/* The first read of the slot that value_find meets. */
const struct value *value_reading(const struct value *value, const struct slot *slot);

/* The first part that brings one of these kinds of direct taint into the value. */
const struct value *value_source(const struct value *value, unsigned taint);

/* The first step that checks, stores, emits or sends something computed from the value, or the
 * entry's end if it is returned; NULL if it is dropped. */
const struct step *value_use(const struct value *value);
