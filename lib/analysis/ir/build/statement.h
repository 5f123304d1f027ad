/* Lowers statements. */
#pragma once

#include "analysis/ir/build/state/builder.h"

void execute(struct builder *builder, const struct node *node);
