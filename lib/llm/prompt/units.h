/* Divides the audited code into units that belong together. A model that is shown a whole project
 * reports about ten bugs, however many there are. */
#pragma once

#include "llm/prompt/pieces.h"

/* Lists of struct piece, each in the order of the text. Every audited piece is in one. A unit aims
 * at `size` tokens, and a contract of up to `most` stays whole. */
GPtrArray *units_of(const struct pieces *pieces, int size, int most);
