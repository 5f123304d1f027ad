/* Chooses the code that decides the questions about a unit. */
#pragma once

#include "llm/prompt/excerpt.h"

/* Adds to the excerpt's own pieces, as far as there is room and in this order: what they name, what
 * they call, their callers, the writers of the state that they read, and then the callees and
 * callers of those. */
void add_context(struct excerpt *excerpt, struct pieces *pieces);
