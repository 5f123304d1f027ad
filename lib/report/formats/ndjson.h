/* The stream itself, with its marks. What it lacked is spelled out as failed statuses, so that it
 * stays incomplete whatever is later joined to it or selected from it. */
#pragma once

#include "report/formats/format.h"

void render_ndjson(GString *out, const struct report *report);
