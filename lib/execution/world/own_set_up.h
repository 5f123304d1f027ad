/* A world from the user's set-up contract, in place of guesses. auditai-prove(1) has the rules. */
#pragma once

#include "execution/world/world.h"

bool run_own_set_up(struct world *world, GError **error);
