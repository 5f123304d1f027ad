/* Carries through cJSON what it would damage. For json.c alone. */
#pragma once

#include "stream/json.h"

#define JSON_DEPTH_LIMIT CJSON_NESTING_LIMIT

/* A copy of the JSON text with stand-ins for what is at risk, or NULL when nothing is.
 * Sets *depth to its deepest nesting. */
GString *lossless_hide(const char *text, size_t length, int *depth);

/* After parsing such a copy: turns the stand-ins for long integers into raw values. */
void lossless_restore_numbers(cJSON *value);

/* After printing: turns the stand-ins for characters, from `start` on, back into escapes. */
void lossless_restore_escapes(GString *printed, size_t start);
