/* How a pipeline's options reach the stages in its script: through the environment, so that the
 * script has none of them to handle. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sets the arguments of a stage, or leaves a stage out, for the processes that start from now on.
 */
void stage_options_set(const char *stage, const GPtrArray *words);
void stage_set_skipped(const char *stage, bool skipped);

/* A new list of words: the command `argv`, and then the arguments that were set for it. */
GPtrArray *stage_with_options(char **argv);

bool stage_is_skipped(const char *stage);
