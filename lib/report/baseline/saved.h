/* An earlier stream, as people save one. */
#pragma once

#include <glib.h>

/* The records in NDJSON, in jq's indented or slurped form of it, or in a JSON report; in UTF-8 or
 * in the UTF-16 that PowerShell writes. NULL for anything else. */
GPtrArray *saved_records(const char *bytes, size_t length, GError **error);
