/* Takes a secret out of what a server sent, which may have escaped it in any way. */
#pragma once

#include <glib.h>

/* Replaces each occurrence of the key with "[key]". It sees through the escapes of JSON, C,
 * Markdown, URLs, HTML and mail, also where they are mixed or laid one over another. */
void redact_key(GString *text, const char *key);
