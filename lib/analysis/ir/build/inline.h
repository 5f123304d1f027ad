/* Inlines internal functions and modifiers. */
#pragma once

#include "analysis/ir/build/state/builder.h"

/* Opens a frame for a function or modifier, binds its parameters, and makes it the active one. */
void activate(struct builder *builder, struct activation *activation, const struct node *function,
              const struct node *site, GPtrArray *arguments);

/* Lowers a function from one of its modifiers on. Each placeholder comes back here for the rest. */
void run_function(struct builder *builder, struct activation *function, unsigned first_modifier);

/* Closes the frame, and keeps its results there. The caller restores builder->active. */
void deactivate(struct builder *builder, struct activation *activation);

/* A new list in which each reference is replaced by what its object contains. */
GPtrArray *contents_of_all(struct builder *builder, const GPtrArray *values);

/* The result of code that is not followed, which may also change the objects that it is given. */
const struct value *skip_call(struct builder *builder, const struct node *site,
                              const GPtrArray *arguments, bool writes_memory);

/* In the order of the parameters. `attached` is x in x.f(y), where f comes from `using`. */
GPtrArray *evaluate_arguments(struct builder *builder, const struct node *call,
                              const GPtrArray *parameters, const struct node *attached);

/* Inlines a call and gives its result. A recursive call, one without a body and one past the budget
 * are skipped. */
const struct value *call_internal(struct builder *builder, const struct node *site,
                                  const struct node *function, GPtrArray *arguments);
