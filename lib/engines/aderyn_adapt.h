/* Aderyn 0.1.9 panics on the whole project if one node is older, newer or rarer than it expects.
 * Each such node is changed into the nearest thing that it can read. */
#pragma once

#include "engines/aderyn.h"

/* Rewrites what would make Aderyn panic in solc's output into the nearest thing that it can read.
 */
void aderyn_adapt(cJSON *output);
