/* The triager, who challenges each of the experts' findings. */
#pragma once

#include "llm/chat/chat.h"

/* Writes the records, with the rejected findings marked, a `triager` finding for each confirmed
 * one, and a status per target. `chat` is NULL when there is no endpoint. */
void triage(struct chat *chat, GPtrArray *records, bool keep_targets);
