/* Casting: which account suits an address parameter, going by the calls that the code makes on it,
 * then by its type, then by its name. The choices go into world->casting. */
#pragma once

#include "execution/world/world.h"

/* Whether a parameter wants a contract of the project that is not deployed yet. */
bool casting_must_wait(const struct world *world, const struct function *function);

/* Deploys the mocks that it needs. A stub stands in for a contract that is not deployed. For a
 * function that `sets_up`, an address of no known use is the admin's or the treasury's. */
void cast_parameters(struct world *world, const struct function *function, bool sets_up);

/* Places mocks at the addresses that a contract has written out and calls. */
void cast_fixed_addresses(struct world *world, const struct artifact *artifact);
