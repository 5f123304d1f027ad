/* Assembly names memory by address. The builder follows which objects an address may lie in, but
 * not which part, so what assembly writes to an object leaves all of it unknown. */
#pragma once

#include "analysis/ir/build/state/builder.h"

/* Below the first object lie the scratch space and the pointer to free memory. */
enum { FREE_POINTER = 0x40, FIRST_OBJECT = 0x80 };

/* The value that assembly sees for a variable in memory. */
const struct value *address_of(struct builder *builder, const struct node *node,
                               const struct value *reference);

/* The value of mload(0x40). */
const struct value *free_memory(struct builder *builder, const struct node *node);

/* A reference for a variable that assembly has set to this address. */
const struct value *object_at(struct builder *builder, const struct node *variable,
                              const struct value *address);

/* Blurs the objects that a write of `size` bytes at the address may touch. */
void overwrite(struct builder *builder, const struct node *node, const struct value *address,
               const struct value *size, const struct value *value);
