/* Reads a compiler's errors. Old ones say where only in their formatted text. */
#pragma once

#include "compile/attempt.h"

/* The errors in a compiler's standard JSON output, without its warnings. */
GPtrArray *diagnostics_read(const cJSON *output, const struct target *target,
                            const struct solc *solc);
