/* Makes values, folding what is constant. */
#pragma once

#include "analysis/ir/build/state/builder.h"

struct value *value_new(struct builder *builder, enum value_kind kind, const struct node *node,
                        const char *name, unsigned count, const struct value *const *operands);

const struct value *value_seal(struct value *value);

const struct value *unknown(struct builder *builder, const struct node *node);

const struct value *constant(struct builder *builder, const struct node *node, long double number);

const struct value *largest(struct builder *builder, const struct node *node); /* of its type */

long double read_number(const char *digits);

const struct value *literal(struct builder *builder, const struct node *node);

const struct value *global(struct builder *builder, const struct node *node, const char *name);

const struct value *operation(struct builder *builder, const struct node *node, const char *name,
                              unsigned count, const struct value *const *operands);

const struct value *operation_on(struct builder *builder, const struct node *node, const char *name,
                                 const GPtrArray *operands);

const struct value *binary(struct builder *builder, const struct node *node, const char *name,
                           const struct value *left, const struct value *right);

const struct value *convert(struct builder *builder, const struct node *node,
                            const struct value *value);

const struct value *component(struct builder *builder, const struct node *node,
                              const struct value *tuple, unsigned position);
