/* One finding in the page. */
#pragma once

#include "report/report.h"

void html_article(GString *out, const struct report *report, const struct entry *entry,
                  unsigned index);

/* " hidden" for an entry that waits behind the checkbox, else "". */
const char *html_visibility(const struct report *report, const struct entry *entry);

void html_badge(GString *out, enum impact impact);
