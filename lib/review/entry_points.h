/* The check `widened-access`. */
#pragma once

#include "review/comparison.h"

void compare_entry_points(const struct comparison *comparison);
