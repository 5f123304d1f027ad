/* An auditor's own Markdown, in the page. */
#pragma once

#include <glib.h>

/* Renders headings, code, lists, tables, rules and emphasis. All else, HTML and links too, is shown
 * as it was written. */
void html_writeup(GString *out, const char *text);
