/* A row for each finding, for a spreadsheet or an issue tracker. */
#pragma once

#include "report/report.h"

void render_csv(GString *out, const struct report *report);
