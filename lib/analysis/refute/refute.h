/* Rejects the findings that program analysis proves false. */
#pragma once

#include <glib.h>

/* Marks the refuted findings among a stream's records, and gives a status for each target. */
GPtrArray *refute_records(const GPtrArray *records);
