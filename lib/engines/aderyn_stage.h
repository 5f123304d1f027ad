/* A copy of a task's sources and AST in the form that Aderyn can take. */
#pragma once

#include "engines/aderyn.h"

/* Writes in `stage` the folder "project" for Aderyn to read, and the answers that
 * lib/toolchain/solc-stub gives for the compiler. For an Aderyn with `only_stub` to
 * choose from, the pragmas are hidden. */
bool aderyn_stage(const struct task *task, const char *stage, bool only_stub, GError **error);
