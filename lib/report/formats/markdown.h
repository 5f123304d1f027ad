/* A document for a client: summary, index, findings in full, and what the audit covered. */
#pragma once

#include "report/formats/format.h"

void render_markdown(GString *out, const struct report *report);
