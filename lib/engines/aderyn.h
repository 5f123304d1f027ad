/* The parts of the Aderyn engine. */
#pragma once

#include "engines/engine.h"

/* The aderyn on PATH, or else the one that `auditai setup` built; NULL if there is neither. */
char *aderyn_program(void);

/* Writes in `stage` the folder "project" for Aderyn to read, and the answers that
 * lib/toolchain/solc-stub gives for the compiler. With `any_compiler`, the pragmas are hidden. */
bool aderyn_stage(const struct task *task, const char *stage, bool any_compiler, GError **error);

/* The answer (see engine.h) in a JSON report of any version; NULL if it is no such report. */
cJSON *aderyn_answer(const cJSON *report, const GPtrArray *audited);

/* Rewrites what would make Aderyn panic in solc's output into the nearest thing that it can read. */
void aderyn_adapt(cJSON *output);
