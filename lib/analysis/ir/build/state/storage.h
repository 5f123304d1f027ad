/* Makes slots and places, reads and writes them, and selects the parts of structs and arrays. */
#pragma once

#include "analysis/ir/build/state/builder.h"

/* Whether it is a place, or a phi of places. */
bool is_place(const struct value *value);

/* The place of a whole state variable. */
const struct value *place_of_variable(struct builder *builder, const struct node *node,
                                      const struct node *variable);

/* The place at a position that assembly gives. `space` is "" for storage, and a prefix that sets
 * transient storage apart. */
const struct value *place_at(struct builder *builder, const struct node *node,
                             const struct value *position, const char *space);

/* As place_at, for a pointer of that type which assembly sets. */
const struct value *place_as(struct builder *builder, const struct node *node,
                             const struct value *position, const char *type);

/* whole.member, or whole[key]; the other of the two is NULL. */
const struct value *select_part(struct builder *builder, const struct node *node,
                                const struct value *whole, const char *member,
                                const struct value *key);

/* The field that a struct's constructor takes at this position, or NULL. It takes no mappings. */
const struct node *field_at(const struct node *structure, unsigned position);

/* Appends a read of a place, and gives the state. For any other value it gives the contents. */
const struct value *load(struct builder *builder, const struct node *node,
                         const struct value *place);

/* Appends a write, or one for each field of a struct that is written out. */
void store(struct builder *builder, const struct node *node, const struct value *place,
           const struct value *value);
