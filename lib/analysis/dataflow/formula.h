/* The shape of a calculation, the same whether it is written with operators or with SafeMath. */
#pragma once

#include "analysis/ir/value.h"

/* Whether it is that operator with two operands. */
static inline bool value_is_binary(const struct value *value, enum op op)
{
    return value_is(value, op) && value->count == 2;
}

/* Whether it is a comparison or a negation, which in assembly gives the number 0 or 1. */
bool value_is_test(const struct value *value);

/* For a phi of zero and x, which is what SafeMath's mul returns, x. Otherwise the value itself. */
const struct value *value_unless_zero(const struct value *value);

/* The operation that gives the value, seen through casts, value_unless_zero, and a library's
 * mulDiv. */
const struct value *value_formula(const struct value *value);

/* Whether the value is one of two, by a branch or by `b ^ ((a ^ b) * condition)`. */
bool value_chooses(const struct value *value, const struct value *options[2]);

/* A value_test: whether its formula is a division. */
bool value_is_quotient(const struct value *value, const void *unused);

/* A value_test: whether it is the gas that is left. */
bool value_is_gas_left(const struct value *value, const void *unused);

/* Whether its entry goes on to divide it by something. */
bool value_is_dividend(const struct value *value);

/* Whether the step is arithmetic with that binary operator. */
bool step_computes(const struct step *step, enum op op);

/* Whether the entry exists to compute for other code: it is pure, or a library's. */
bool entry_is_helper(const struct entry *entry);

/* Whether it is an internal function of a library that is audited with contracts. What matters then
 * is what those callers pass, and it is inlined into each of them. */
bool helper_has_callers(const struct entry *entry);

/* Whether the step belongs to a pure function that works on bits or in assembly, such as a 512-bit
 * division or a logarithm. Those wrap and truncate by design. */
bool step_in_numeric_kernel(const struct step *step);
