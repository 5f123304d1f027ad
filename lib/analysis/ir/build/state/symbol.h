/* Makes SSA values. Each is recorded as made at the current step, with the type of its node. */
#pragma once

#include "analysis/ir/build/state/builder.h"

/* These two leave the value open, for the caller to set other fields and then seal it. */
struct value *value_new(struct builder *builder, enum value_kind kind, const struct node *node,
                        const char *name, unsigned count, const struct value *const *operands);
struct value *operation_new(struct builder *builder, const struct node *node, enum op op,
                            unsigned count, const struct value *const *operands);

/* Gives a new value its first taint and its loose number. */
const struct value *value_seal(struct value *value);

/* These give a value that is sealed already. */
const struct value *unknown(struct builder *builder, const struct node *node);
const struct value *global(struct builder *builder, const struct node *node, enum op op);
const struct value *operation(struct builder *builder, const struct node *node, enum op op,
                              unsigned count, const struct value *const *operands);
const struct value *operation_on(struct builder *builder, const struct node *node, enum op op,
                                 const GPtrArray *operands);

/* A global or an operation that its operator alone does not tell from others, such as a member. */
const struct value *named_value(struct builder *builder, enum value_kind kind,
                                const struct node *node, enum op op, const char *name,
                                unsigned count, const struct value *const *operands);

/* A binary operation and a conversion. Each appends a step if its result is an integer that may not
 * fit. */
const struct value *binary(struct builder *builder, const struct node *node, enum op op,
                           const struct value *left, const struct value *right);
const struct value *convert(struct builder *builder, const struct node *node,
                            const struct value *value);

/* The value at that position of a tuple. */
const struct value *component(struct builder *builder, const struct node *node,
                              const struct value *tuple, unsigned position);
