/* Lowers expressions, but for calls. */
#pragma once

#include "analysis/ir/build/state/builder.h"

/* `refer` leaves what lies in storage as a place; `evaluate` reads it, unless it is
 * a struct, array or mapping; `copy` reads those too, and the objects in memory. */
const struct value *refer(struct builder *builder, const struct node *node);

const struct value *evaluate(struct builder *builder, const struct node *node);

const struct value *copy(struct builder *builder, const struct node *node);

const struct value *compose(struct builder *builder, const struct node *node,
                            const GPtrArray *parts);

void reset(struct builder *builder, const struct node *variable);

const struct value **local(struct builder *builder, const struct node *variable);

void assign(struct builder *builder, const struct node *target, const struct value *value);

void assign_all(struct builder *builder, const GPtrArray *targets, const struct value *tuple);
