/* Building the phrases of a report out of untrusted parts. */
#pragma once

#include <glib.h>

/* Appends an item, after the separator unless it is the first. */
void phrase_add(GString *words, const char *separator, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The words as one line that is safe for a terminal, or NULL if there are none. */
char *phrase_of(const GString *words);

/* As text_one_line for each line that is not blank. */
char *phrase_in_lines(const char *text);

const char *plural(double count);
