/* Traces statements. */
#pragma once

#include "analysis/ir/build/state/builder.h"

void execute(struct tracer *tracer, const struct node *node);
