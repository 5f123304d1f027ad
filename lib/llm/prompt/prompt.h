/* The files of lib/data/prompts, and the fence that keeps data apart from them. */
#pragma once

#include <glib.h>

/* The named prompts (without ".md"; NULL ends them) as one text. Dies if one cannot be read. */
char *prompt_read(const char *name, ...) G_GNUC_NULL_TERMINATED;

/* The classes of targeted analysis in that folder of prompts, ours and the user's, in order. */
GPtrArray *prompt_classes(const char *folder);

/* `data` between two lines that it cannot itself contain. */
char *prompt_fence(const char *kind, const char *data);
