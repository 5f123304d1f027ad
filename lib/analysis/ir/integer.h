/* Exact integers that are passed by value. GMP does the arithmetic.
 *
 * They hold the product of any two words of the EVM. A result that is longer still becomes an
 * infinity of its sign, which is how an interval says that it has no end. */
#pragma once

#include "analysis/ast/operator.h"

#include <glib.h>
#include <gmp.h>
#include <stdbool.h>

enum { INTEGER_BITS = 576 };

struct integer {
    mp_limb_t limbs[INTEGER_BITS / GMP_NUMB_BITS];
    int size; /* the limbs in use, negated for a negative number */
    bool is_infinite;
};

/* The number must be whole, or an infinity. */
struct integer integer_of(double number);

/* Reads a literal of Solidity without its unit: 1_000, 0xff, 1.5e18 or -1. It multiplies that by
 * `unit`, and gives false if the result is not whole and finite. */
bool integer_parse(const char *text, double unit, struct integer *integer);

/* In decimal. The caller frees it. */
char *integer_text(struct integer integer);

/* Rounded toward zero. */
double integer_to_double(struct integer integer);

/* Negative, zero or positive, as with strcmp. */
int integer_compare(struct integer one, struct integer other);
int integer_compare_to(struct integer integer, double number);

struct integer integer_min(struct integer one, struct integer other);
struct integer integer_max(struct integer one, struct integer other);

struct integer integer_negate(struct integer integer);

/* Not for two infinities that would cancel out. */
struct integer integer_add(struct integer one, struct integer other);
struct integer integer_subtract(struct integer one, struct integer other);

/* Zero times an infinity is zero. */
struct integer integer_multiply(struct integer one, struct integer other);

/* Rounds toward zero, as Solidity does. The divisor is not zero. An infinity stays one. */
struct integer integer_divide(struct integer dividend, struct integer divisor);

/* The exponent is not negative. */
struct integer integer_power(struct integer base, struct integer exponent);
struct integer integer_shift_left(struct integer integer, struct integer bits);

/* An arithmetic or bitwise operator, as in a constant expression that solc has accepted. */
struct integer integer_operate(enum op op, struct integer left, struct integer right);

/* The least and the greatest number of an integer type. */
struct integer integer_least(const char *type);
struct integer integer_greatest(const char *type);
