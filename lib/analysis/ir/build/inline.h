/* Inlines internal functions and modifiers. */
#pragma once

#include "analysis/ir/build/state/builder.h"

void activate(struct builder *builder, struct activation *activation, const struct node *function,
              const struct node *site, GPtrArray *arguments);

void run_function(struct builder *builder, struct activation *function, unsigned first_modifier);

void deactivate(struct builder *builder, struct activation *activation);

GPtrArray *contents_of_all(struct builder *builder, const GPtrArray *values);

const struct value *skip_call(struct builder *builder, const struct node *site,
                              const GPtrArray *arguments, bool writes_memory);

GPtrArray *evaluate_arguments(struct builder *builder, const struct node *call,
                              const GPtrArray *parameters, const struct node *attached);

const struct value *call_internal(struct builder *builder, const struct node *site,
                                  const struct node *function, GPtrArray *arguments);
