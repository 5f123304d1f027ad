/* What code does that its words do not say: it writes after a call, or narrows an integer.
 * Entries name these shapes among their cues. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The start of some Solidity without comments, layout or the contents of strings. */
char *code_compact(const char *text, size_t length);

/* The names of the shapes in a compact function or fragment. The list owns nothing. */
GPtrArray *shapes_in(const char *code, bool arithmetic_wraps);
