/* Reads Aderyn's JSON report, which has had one shape from 0.1.9 to 0.6. */
#pragma once

#include "engines/aderyn.h"

/* The answer (see engine.h) in a JSON report of any version; NULL if it is no such report. */
cJSON *aderyn_answer(const cJSON *report, const GPtrArray *audited);
