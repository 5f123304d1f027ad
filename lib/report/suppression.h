/* Applies the waivers in the audited source to the findings. */
#pragma once

#include "report/report.h"

/* Sets `suppressed` and `suppression_reason`, and warns of malformed comments. */
void suppression_mark(const GPtrArray *entries);
