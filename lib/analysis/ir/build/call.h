/* Lowers all that is written like a call: conversions, built-ins, events, struct constructors, and
 * internal and external calls. */
#pragma once

#include "analysis/ir/build/state/builder.h"

const struct value *evaluate_call(struct builder *builder, const struct node *node);
