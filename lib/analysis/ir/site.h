/* Where in the source a step is shown. An inlined step lies in several functions at once. */
#pragma once

#include "analysis/ir/ir.h"

/* The innermost node in an audited contract: a step within SafeMath or a dependency is shown at the
 * call that leads there. */
const struct node *step_site(const struct step *step);

/* The same, within the innermost function that runs both steps. */
const struct node *step_site_with(const struct step *step, const struct step *other);

/* The node in the entry's own function. If that function is a dependency's, it is the node in the
 * audited hook that runs the step, or else an audited hook that was left empty. */
const struct node *step_entry_site(const struct step *step);

/* Whether the frame is `outer`, or was called from it at any depth. */
bool frame_runs_within(const struct frame *frame, const struct frame *outer);

/* The source text at step_site, for a description. */
const char *step_text(const struct step *step);
