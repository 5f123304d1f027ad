/* --since: the pipeline audits the revision first, and takes the result for its baseline. */
#pragma once

#include "supervisor/command_line.h"

/* Runs the pipeline's script on the given stdin and stdout, and gives its exit code. */
typedef int script_runner(const char *script, int input, int output);

/* Audits the earlier versions of the targets in the file `records`, and tells the report and
 * run-review where the results lie. Dies if the revision cannot be read. */
void since_prepare(struct command_line *line, int records, script_runner *run, const char *script);
