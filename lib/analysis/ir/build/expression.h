/* Traces expressions, but for calls. */
#pragma once

#include "analysis/ir/build/state/builder.h"

/* `refer` leaves what lies in storage as a place; `evaluate` reads it, unless it is
 * a struct, array or mapping; `copy` reads those too, and the objects in memory. */
const struct value *refer(struct tracer *tracer, const struct node *node);

const struct value *evaluate(struct tracer *tracer, const struct node *node);

const struct value *copy(struct tracer *tracer, const struct node *node);

const struct value *compose(struct tracer *tracer, const struct node *node, const GPtrArray *parts);

void reset(struct tracer *tracer, const struct node *variable);

const struct value **local(struct tracer *tracer, const struct node *variable);

void assign(struct tracer *tracer, const struct node *target, const struct value *value);

void assign_all(struct tracer *tracer, const GPtrArray *targets, const struct value *tuple);
