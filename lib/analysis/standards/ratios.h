/* Ratios: x * y / z, whether it is written out or left to one of the libraries of fixed-point
 * arithmetic. They are known by what they compute, since every project names them anew. */
#pragma once

#include "analysis/ir/ir.h"

/* If the value is a quotient that is surely rounded down, its division; else NULL. */
const struct value *value_floor(const struct value *value);

/* The first factor of a product, at any depth, that passes the test; or NULL. What is no product
 * is its own only factor. */
const struct value *value_factor(const struct value *product,
                                 bool (*test)(const struct value *, const void *),
                                 const void *context);

/* The product of its constant factors. */
double constant_factor(const struct value *product);
