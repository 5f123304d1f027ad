/* One page that needs no other file. All of it is written here as escaped text; the script only
 * hides and shows, and the page's policy lets nothing else run or load. */
#pragma once

#include "report/formats/format.h"

void render_html(GString *out, const struct report *report);
