/* Has GNU parallel run the jobs of a batch, on this host or over SSH. */
#pragma once

#include <glib.h>

struct dispatch {
    char *folder;  /* the plan's */
    char *slots;   /* how many jobs run at a time on each host, or NULL for one per core */
    char **logins; /* as for parallel's --sshlogin, or NULL */
};

/* Prints "jobs COUNT", and becomes the process that prints the output of the job files in `paths`.
 * Returns only if there is no job, or no host to run one. */
void dispatch_jobs(const struct dispatch *dispatch, char **paths);
