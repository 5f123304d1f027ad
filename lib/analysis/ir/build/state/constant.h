/* Makes constants, and folds operations on them exactly. */
#pragma once

#include "analysis/ir/build/state/builder.h"

const struct value *constant(struct builder *builder, const struct node *node, unsigned number);
const struct value *integer_constant(struct builder *builder, const struct node *node,
                                     struct integer integer);
const struct value *string_constant(struct builder *builder, const struct node *node,
                                    const char *text);

/* A fraction, which only the compiler can work with, is an unknown value. */
const struct value *literal(struct builder *builder, const struct node *node);

/* Whether an integer type can hold the number. The type of a literal holds any finite one. */
bool fits_type(struct integer integer, const char *type);

/* NULL unless both operands are constants, and the true result fits the node's type. */
const struct value *fold(struct builder *builder, const struct node *node, enum op op,
                         const struct value *left, const struct value *right);
