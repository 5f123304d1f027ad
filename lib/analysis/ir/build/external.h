/* Makes the step of an external call, and reads the function out of a low-level call's data. */
#pragma once

#include "analysis/ir/build/state/builder.h"

const struct value *call_external(struct tracer *tracer, const struct node *node,
                                  const struct call *sketch);

const struct value *success_of(struct tracer *tracer, struct step *call);
