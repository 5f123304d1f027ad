/* Pages of HTML that load nothing, and in which untrusted text stays text. */
#pragma once

#include <glib.h>

/* Appends markup, in which %s stands for text to be escaped, and %d or %u for a number. */
void page_put(GString *out, const char *markup, ...) G_GNUC_PRINTF(2, 3);

/* All that comes before the body, with NAME.css and NAME.js of lib/data, and a policy that lets
 * nothing else run. The title is `lead` and `subject`. Dies if one of them cannot be read. */
void page_put_head(GString *out, const char *name, const char *lead, const char *subject);
