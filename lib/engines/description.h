/* A tool's description of a result, made fit to read. */
#pragma once

#include "solidity/target.h"

/* Cuts its lists short, and cites places as seen from `source`. The caller frees it. */
char *description_reword(const char *description, const struct target *target,
                         const struct source *source);
