/* Makes the step of an external call, and reads the function out of a low-level call's data. */
#pragma once

#include "analysis/ir/build/state/builder.h"

const struct value *call_external(struct builder *builder, const struct node *node,
                                  const struct call *sketch);

const struct value *success_of(struct builder *builder, struct step *call);
