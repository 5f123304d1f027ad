/* Tells apart all that is written like a call. */
#pragma once

#include "analysis/ir/build/state/builder.h"

const struct value *evaluate_call(struct builder *builder, const struct node *node);
