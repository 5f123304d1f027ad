/* Interval arithmetic over Solidity's integers, rounded outward. */
#pragma once

#include <stdbool.h>

/* Both ends count. From 2^64 up, where long double is inexact, numbers stay below `high`. */
struct range {
    long double low, high;
};

/* Every number, for a type that is no integer. */
struct range range_of_type(const char *type);
struct range range_of_number(long double number);

bool range_within(struct range inner, struct range outer);
struct range range_meet(struct range one, struct range other);
struct range range_join(struct range one, struct range other);

/* The true results of a binary symbol, before any wrapping; every number if it is not known. */
struct range range_apply(const char *symbol, struct range left, struct range right);
