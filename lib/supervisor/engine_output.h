/* What one engine said, and the statuses that it is owed in view of how it ended. */
#pragma once

#include "stream/record.h"

struct engine_output {
    const char *command;
    char *program;         /* the first word of the command */
    char *family;          /* the first that its records named */
    GPtrArray *statuses;   /* held back until it ends, since its end may overturn them */
    GHashTable *concluded; /* target -> list of those statuses */
    char *junk;            /* what was wrong with its first bad line */
    size_t lines, bad_lines, results;
};

void engine_output_open(struct engine_output *output, const char *command);

/* Takes one line of the engine's output, and adds it to `results` if it is to be passed on. */
void engine_output_add_line(struct engine_output *output, const char *line, size_t length,
                            GString *results);

/* Writes the statuses for `targets`, and frees the rest. `failure` is how the engine ended, or
 * NULL for exit 0; `by_itself` says that it chose to exit. */
void engine_output_close(struct engine_output *output, const GPtrArray *targets,
                         const char *failure, bool by_itself);
