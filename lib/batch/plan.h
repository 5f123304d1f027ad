/* The two ends of a batch. Between them, GNU parallel runs the jobs.
 *
 * In the plan's folder, "plan" lists every target with its key, KEY is that target's job, and
 * KEY.incomplete holds a result that does not belong in the journal. */
#pragma once

#include <glib.h>

struct plan {
    char *folder;
    char *journal;
    char **options;   /* for detect */
    char *settings;   /* stands for all else that decides a result */
    gboolean reuses;  /* a target that the journal has needs no job */
    gboolean travels; /* jobs carry their sources */
};

/* Reads targets from stdin, and prints the path of each job. */
void plan_make(const struct plan *plan);

/* Reads what the jobs print, journals each result as it arrives, and then writes the stream of the
 * whole batch. */
void plan_collect(const struct plan *plan);
