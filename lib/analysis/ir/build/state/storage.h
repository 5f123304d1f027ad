/* Slots and places; reading and writing them; and the parts of structs and arrays in memory. */
#pragma once

#include "analysis/ir/build/state/builder.h"

bool is_place(const struct value *value);

const struct value *place_of_variable(struct builder *builder, const struct node *node,
                                      const struct node *variable);

const struct value *place_at(struct builder *builder, const struct node *node,
                             const struct value *position, const char *space);

const struct value *select_part(struct builder *builder, const struct node *node,
                                const struct value *whole, const char *member,
                                const struct value *key);

const struct node *field_at(const struct node *structure, unsigned position);

const struct value *load(struct builder *builder, const struct node *node,
                         const struct value *place);

void store(struct builder *builder, const struct node *node, const struct value *place,
           const struct value *value);
