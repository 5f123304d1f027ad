/* Interval arithmetic over Solidity's integers, rounded outward. */
#pragma once

#include <stdbool.h>

/* Both ends count. From 2^64 up, where long double is inexact, numbers stay below `high`. */
struct interval {
    long double low, high;
};

/* Every number, for a type that is no integer. */
struct interval interval_of_type(const char *type);
struct interval interval_of_number(long double number);

bool interval_within(struct interval inner, struct interval outer);
struct interval interval_meet(struct interval one, struct interval other);
struct interval interval_join(struct interval one, struct interval other);

/* The true results of a binary symbol, before any wrapping; every number if it is not known. */
struct interval interval_apply(const char *symbol, struct interval left, struct interval right);
