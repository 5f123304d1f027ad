/* How large a number can get, from its type, its making and the checks around it. */
#pragma once

#include "analysis/model.h"
#include "analysis/range.h"

/* A proof that this arithmetic or cast keeps its true result whenever the call succeeds. If a check
 * is what proves it, *check is set to that, and else to NULL. */
bool arithmetic_cannot_wrap(const struct step *step, const struct step **check);

/* The range of a value, as seen from a step. */
struct range likely_range(const struct value *value, const struct step *at);

/* Whether the true result of this arithmetic or cast may lie outside its type. */
bool likely_to_wrap(const struct step *step);

/* Whether one unsigned value is at most the other, as seen from a step. */
bool likely_at_most(const struct value *small, const struct value *large, const struct step *at);
