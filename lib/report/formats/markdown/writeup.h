/* An auditor's own Markdown, inside ours. */
#pragma once

#include <glib.h>

/* Appends it as written, but for what would harm the rest of the report: its headings move below
 * that of the finding, an open code block is closed, and HTML is escaped. */
void markdown_writeup(GString *out, const char *text);
