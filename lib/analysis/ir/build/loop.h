/* Makes the phis of a loop. The body is lowered only once, so its syntax is searched beforehand for
 * the variables and objects that it may change. */
#pragma once

#include "analysis/ir/build/state/builder.h"

/* At a loop's head, gives each of them a phi whose second operand is yet to come. The caller frees
 * the list. */
GArray *carry_into_loop(struct builder *builder, const struct node *loop);

/* At the end of the body, sets the second operands. */
void carry_around(struct builder *builder, const GArray *carried);

/* Whether the code, or any that it calls, may write to an object in memory. */
bool may_write_memory(const struct builder *builder, const struct node *code);
