/* All that a pipeline needs around its pipe: checks, targets, folders, signals and the exit code.
 */
#pragma once

#include "supervisor/command_line.h"

/* Finds the targets, runs `script` with their records on its stdin, and returns the exit code.
 * After a signal, detect and batch let the script report, and then die of that signal. */
int pipeline_run(struct command_line *line, const char *script);
