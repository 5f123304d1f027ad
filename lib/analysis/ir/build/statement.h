/* Lowers statements into the CFG. */
#pragma once

#include "analysis/ir/build/state/builder.h"

/* Appends the statement's steps to the current path. It does nothing where no path leads. */
void execute(struct builder *builder, const struct node *node);
