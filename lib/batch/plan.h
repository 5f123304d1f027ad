/* The two ends of a batch. Between them, GNU parallel runs one job for each key.
 *
 * The plan lives in a folder: "plan" lists every target with its key, KEY is that target's record
 * for its job, and KEY.incomplete holds a result that does not belong in the journal. */
#pragma once

#include <stdbool.h>

struct plan {
    const char *folder;
    const char *journal;
};

/* Reads targets from stdin, and prints the key of each that has to be audited. With `reuses`, a
 * target that the journal has is not one of them. */
void plan_make(const struct plan *plan, char **settings, bool reuses);

/* Reads what the jobs print, journals each result as it arrives, and then writes the stream of the
 * whole batch in the plan's order. A job prints "begin KEY", a stream, and "end EXIT_CODE". */
void plan_collect(const struct plan *plan);
