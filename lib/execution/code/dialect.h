/* The mocks and the tests are written as for the newest Solidity, in a subset that a few rewrites
 * carry back to any version that is run. */
#pragma once

#include "solidity/pragma.h"

/* The first with abi.encodeWithSignature. */
#define OLDEST_RUNNABLE VERSION(0, 4, 22)

/* The caller frees each text. */
char *in_dialect(const char *text, gint64 version);
char *mocks_text(gint64 version);
