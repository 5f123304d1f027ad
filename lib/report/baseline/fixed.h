/* The findings of an earlier audit that are gone. */
#pragma once

#include <glib.h>

/* A list that owns its `fixed` records. */
GPtrArray *fixed_records(const GPtrArray *earlier, const GPtrArray *present);
