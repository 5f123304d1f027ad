/* What a pipeline audits: from the user's paths to the target records that its script reads. */
#pragma once

#include "supervisor/command_line.h"

struct found_targets {
    int records; /* a file in memory, positioned at its start */
    bool any_usable, any_unusable;
};

/* Reads the records that --targets names, or adds to `line` the paths that batch is given on stdin.
 * Dies if nothing is named. Call it before signals are deferred, since it may wait for ever. */
struct found_targets pipeline_read_input(struct command_line *line);

/* Runs the command `targets` on the paths of `line`. */
struct found_targets pipeline_find_targets(const struct command_line *line);
