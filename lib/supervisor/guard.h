/* Runs a stage so that its death costs only its own work, and cannot pass unnoticed. */
#pragma once

#include "sys/error.h"

/* Writes the stage's output; or, if that is not whole, `input` and a failed status. Unless it
 * `finishes`, the stage is stopped or left out once this process is interrupted. A stage that the
 * pipeline skips does not run. */
enum exit_code guard_stage(char **argv, const GString *input, bool finishes);
