/* Lowers expressions to SSA values, and assigns to variables. Calls are left to call.h. */
#pragma once

#include "analysis/ir/build/state/builder.h"

/* Lowers an expression, but leaves what lies in storage as a place. */
const struct value *refer(struct builder *builder, const struct node *node);

/* As refer, but reads storage, unless the expression is a struct, an array or a mapping. */
const struct value *evaluate(struct builder *builder, const struct node *node);

/* As evaluate, but reads those too, and gives the contents of an object in memory. */
const struct value *copy(struct builder *builder, const struct node *node);

/* A new struct or array. It shares the objects among its parts, and copies all else. */
const struct value *compose(struct builder *builder, const struct node *node,
                            const GPtrArray *parts);

/* Gives a variable the value that it has before any assignment. */
void reset(struct builder *builder, const struct node *variable);

/* Where the current value of a variable of the active function is kept; NULL for any other
 * declaration. */
const struct value **local(struct builder *builder, const struct node *variable);

/* `target` is a variable, a use of one, or a tuple of expressions. */
void assign(struct builder *builder, const struct node *target, const struct value *value);

/* Assigns each component of the tuple to its target. */
void assign_all(struct builder *builder, const GPtrArray *targets, const struct value *tuple);
