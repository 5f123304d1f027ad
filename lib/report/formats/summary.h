/* Short Markdown for a pull request: what is new, what is fixed and what is still open. */
#pragma once

#include "report/report.h"

void render_summary(GString *out, const struct report *report);
