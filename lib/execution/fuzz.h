/* The engine `fuzz`: harm that a search finds with no finding to aim at. */
#pragma once

#include "execution/workshop.h"

/* Adds the findings to a list that owns them, and gives the status. */
cJSON *fuzz_target(const struct target *target, const struct run_settings *settings,
                   GPtrArray *findings);
