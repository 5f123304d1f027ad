/* Questions about an entry's control-flow graph (CFG): reachability, dominance and loops. */
#pragma once

#include "analysis/ir/ir.h"

/* Whether some path leads on from one step to the other. A step reaches itself only in a loop. */
bool step_reaches(const struct step *from, const struct step *to);

/* Whether one call can take both steps, as opposed to branches that exclude each other. */
bool steps_share_path(const struct step *one, const struct step *other);

/* Whether every path to `later` passes `earlier`. A step dominates itself. */
bool step_dominates(const struct step *earlier, const struct step *later);

typedef bool step_test(const struct step *step, const void *context);

/* Whether some path leads from one step to the other without passing a step that `blocks`. */
bool step_reaches_avoiding(const struct step *from, const struct step *to, step_test *blocks,
                           const void *context);

/* The same, without passing one given step. */
bool step_reaches_without(const struct step *from, const struct step *to,
                          const struct step *avoided);

/* Whether the step lies in that loop, at any depth, or is its head. */
bool step_in_loop(const struct step *step, const struct step *head);

/* Whether the loop may go on after the step, as opposed to being left by a break or a return. */
bool step_leads_to_next_round(const struct step *step, const struct step *head);
