/* The start of a batch: which targets need a job.
 *
 * In the plan's folder, "plan" lists every target with its key, KEY is that target's job, and
 * KEY.result is its stream. A batch reports from these copies alone, so nothing that happens to the
 * journal meanwhile can cost it a result. "settings" holds the stamp of the settings. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct plan {
    char *folder;
    char *journal;
    char **options;   /* for detect */
    char *settings;   /* the caller's addition to every key */
    gboolean reuses;  /* a target that the journal has needs no job */
    gboolean resumes; /* the same, and the user is told how many are left */
    gboolean travels; /* jobs carry their sources */
};

/* Reads targets from stdin, and prints the path of each job. */
void plan_make(const struct plan *plan);

/* Whether the user's programs, data and knowledge are untouched since the plan was made. */
bool plan_settings_hold(const struct plan *plan);

/* Results in the plan's folder. Loading gives NULL for one that is not there. */
GString *plan_load_result(const struct plan *plan, const char *key);
void plan_save_result(const struct plan *plan, const char *key, const GString *stream);
