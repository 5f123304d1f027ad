/* The parts of the Aderyn engine. */
#pragma once

#include "engines/engine.h"

/* What lib/toolchain/install lists the stub as. Aderyn fetches any version that it lacks. */
#define STUB_VERSION "0.8.20"

/* The aderyn on PATH, or else the one that `auditai setup` built; NULL if there is neither. */
char *aderyn_program(void);
