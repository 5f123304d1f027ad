/* SARIF 2.1.0 as GitHub code scanning reads it: a rule for each type and impact, and a result for
 * each finding. */
#pragma once

#include "report/formats/format.h"

void render_sarif(GString *out, const struct report *report);
