/* Steps, and the forks and joins between them. */
#pragma once

#include "analysis/ir/build/state/builder.h"

/* Gives back whether a limit is kept, and marks the entry as cut if it is not. */
bool within_limit(struct builder *builder, bool is_kept);

struct step *add_step(struct builder *builder, enum step_kind kind, const struct node *node,
                      const struct value *value);

void add_unknown(struct builder *builder, const struct node *node);

void assume(struct builder *builder, const struct node *node, const struct value *condition,
            bool truth);

struct path branch(struct builder *builder, const struct node *node, const struct value *condition);

void swap_path(struct builder *builder, struct path *other);

const struct value *merge_values(struct builder *builder, const struct value *one,
                                 const struct value *other);

void path_clear(struct path *path);

void rejoin(struct builder *builder, const struct node *node, struct path *other);

const struct value *either(struct builder *builder, const struct node *node,
                           const struct value *here, struct path *other, const struct value *there);

void leave_for(struct builder *builder, const struct node *node, struct path *destination);
