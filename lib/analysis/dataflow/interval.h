/* Interval arithmetic over Solidity's integers. */
#pragma once

#include "analysis/ast/operator.h"
#include "analysis/ir/integer.h"

/* Both ends count. An infinite end is no bound at all. */
struct interval {
    struct integer low, high;
};

/* Each end must be whole, or an infinity. */
struct interval interval_between(double low, double high);
struct interval interval_of_integer(struct integer integer);

/* Every number, for a type that is no integer. */
struct interval interval_of_type(const char *type);

bool interval_within(struct interval inner, struct interval outer);
bool interval_is_unsigned(struct interval interval);

/* The intersection of two intervals, and the least interval that holds both. */
struct interval interval_meet(struct interval one, struct interval other);
struct interval interval_join(struct interval one, struct interval other);

/* The true results of a binary operator, before any wrapping; every number if it is not known. */
struct interval interval_apply(enum op op, struct interval left, struct interval right);
