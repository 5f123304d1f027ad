/* Ties the pieces of a target together by the model of the whole protocol: what each calls and
 * names, which state it touches, and who may call it. */
#pragma once

#include "llm/prompt/pieces.h"

/* Code that does not compile stays unlinked, and is tied by its names alone. */
void pieces_link(struct pieces *pieces, const struct target *target);

/* Whether it belongs to a dependency that every model knows by heart. */
bool source_is_well_known(const struct source *source);
