/* Whether a result stays in its type: by its interval, or by a check such as SafeMath makes. */
#pragma once

#include "analysis/dataflow/bounds/solver.h"

/* A proof that this arithmetic or cast keeps its true result whenever the call succeeds. If a check
 * is what proves it, *check is set to that, and else to NULL. */
bool arithmetic_cannot_wrap(const struct step *step, const struct step **check);

/* Whether the result of this arithmetic or cast stays in its type, under the axioms. If a check is
 * what shows it, *check is set to that, and else to NULL. */
bool result_fits(const struct step *step, const struct axioms *axioms, const struct step **check);
