/* The parts of the Aderyn engine. */
#pragma once

#include "engines/engine.h"

/* What lib/toolchain/install lists the stub as. Aderyn fetches any version that it lacks. */
#define STUB_VERSION "0.8.20"

/* The aderyn on PATH, or else the one that `auditai setup` built; NULL if there is neither. */
char *aderyn_program(void);

/* Writes in `stage` the folder "project" for Aderyn to read, and the answers that
 * lib/toolchain/solc-stub gives for the compiler. For an Aderyn with `only_stub` to
 * choose from, the pragmas are hidden. */
bool aderyn_stage(const struct task *task, const char *stage, bool only_stub, GError **error);

/* The answer (see engine.h) in a JSON report of any version; NULL if it is no such report. */
cJSON *aderyn_answer(const cJSON *report, const GPtrArray *audited);

/* Rewrites what would make Aderyn panic in solc's output into the nearest thing that it can read.
 */
void aderyn_adapt(cJSON *output);
