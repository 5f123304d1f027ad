/* One JSON document: a summary, and then every record by kind, each on a line of its own. */
#pragma once

#include "report/formats/format.h"

void render_json(GString *out, const struct report *report);
