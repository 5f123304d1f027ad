/* Makes one finding of all that share an identity, and puts the stream in its canonical order.
 * The order of the input does not matter, nor does a second merge. */
#pragma once

#include "stream/record.h"

typedef struct merger Merger;

Merger *merger_new(void);
void merger_free(Merger *merger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Merger, merger_free)

/* Takes the record. A finding waits as the line it came from, in a quarter of the memory. */
void merger_add(Merger *merger, cJSON *record, const char *line);

/* Once all are added: sets `lines` to the next records. False at the end.
 * Statuses come last, so that a stream which is cut short cannot pass for a complete one. */
bool merger_next(Merger *merger, GString *lines);
