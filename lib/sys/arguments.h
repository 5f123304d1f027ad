/* A command's arguments, as a list that owns its strings. Its `pdata` ends with NULL, as argv does.
 */
#pragma once

#include <glib.h>

/* Takes the first words, and then NULL. */
GPtrArray *arguments_new(const char *first, ...);

void arguments_add(GPtrArray *words, const char *word);
void arguments_add_all(GPtrArray *words, const GPtrArray *more);
