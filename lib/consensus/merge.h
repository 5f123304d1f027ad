/* Makes one finding of all that share an identity, and puts the stream in its canonical order. */
#pragma once

#include <glib.h>

/* Rewrites a list that owns its records. Their order does not matter, nor does a second merge.
 * Statuses come last, so that a stream which is cut short cannot pass for a complete one. */
void merge_records(GPtrArray *records);
