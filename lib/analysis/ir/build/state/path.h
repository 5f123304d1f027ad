/* Steps, and the forks and joins between them. */
#pragma once

#include "analysis/ir/build/state/builder.h"

/* Gives back whether a limit is kept, and marks the entry as cut if it is not. */
bool within_limit(struct tracer *tracer, bool is_kept);

struct step *add_step(struct tracer *tracer, enum step_kind kind, const struct node *node,
                      const struct value *value);

void add_unknown(struct tracer *tracer, const struct node *node);

void assume(struct tracer *tracer, const struct node *node, const struct value *condition,
            bool truth);

struct path branch(struct tracer *tracer, const struct node *node, const struct value *condition);

void swap_path(struct tracer *tracer, struct path *other);

const struct value *merge_values(struct tracer *tracer, const struct value *one,
                                 const struct value *other);

void path_clear(struct path *path);

void rejoin(struct tracer *tracer, const struct node *node, struct path *other);

const struct value *either(struct tracer *tracer, const struct node *node, const struct value *here,
                           struct path *other, const struct value *there);

void leave_for(struct tracer *tracer, const struct node *node, struct path *destination);
