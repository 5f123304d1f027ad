/* Builds the CFG: adds steps to the current path, and forks and joins paths. Dominators are
 * computed as the edges are made, and a join makes the phis of SSA. */
#pragma once

#include "analysis/ir/build/state/builder.h"

/* Gives back whether a limit is kept, and marks the entry as cut if it is not. */
bool within_limit(struct builder *builder, bool is_kept);

/* Appends a step to the current path. Where no path leads, the step is made but is in no CFG. */
struct step *add_step(struct builder *builder, enum step_kind kind, const struct node *node,
                      const struct value *value);

/* Appends a STEP_UNKNOWN. */
void add_unknown(struct builder *builder, const struct node *node);

/* Appends a check. A constant condition needs none, and one that cannot hold ends the path. */
void assume(struct builder *builder, const struct node *node, const struct value *condition,
            bool truth);

/* Goes on where the condition holds, and gives the path on which it does not. */
struct path branch(struct builder *builder, const struct node *node, const struct value *condition);

/* Exchanges the current path with the other. */
void swap_path(struct builder *builder, struct path *other);

/* The phi of two values at the current step, or the value itself if they are one. */
const struct value *phi_of(struct builder *builder, const struct value *one,
                           const struct value *other);

void path_clear(struct path *path);

/* Joins the other path into the current one, and clears it. */
void rejoin(struct builder *builder, const struct node *node, struct path *other);

/* As rejoin, for paths that each bring a value. Gives the value after the join. */
const struct value *either(struct builder *builder, const struct node *node,
                           const struct value *here, struct path *other, const struct value *there);

/* For return, break and their like: joins the current path into `destination`, and ends it here. */
void leave_for(struct builder *builder, const struct node *node, struct path *destination);
