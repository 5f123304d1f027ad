/* What a loop changes is, at its head, a phi whose second operand is yet to come. The body is
 * lowered only once, so that is read off its syntax beforehand. */
#pragma once

#include "analysis/ir/build/state/builder.h"

/* The first is called at a loop's head, and the second at the end of its body. */
GArray *carry_into_loop(struct builder *builder, const struct node *loop);

void carry_around(struct builder *builder, const GArray *carried);

bool may_write_memory(const struct builder *builder, const struct node *code);
