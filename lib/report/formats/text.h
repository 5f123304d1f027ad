/* The report for a terminal. What matters comes first and in full, low findings take a line each,
 * and the verdict comes last, where the eye is when the output stops. */
#pragma once

#include "report/formats/format.h"

void render_text(GString *out, const struct report *report, struct screen screen);
