/* A model's list of calls, as a script. The list is untrusted. */
#pragma once

#include "execution/world/world.h"

/* NULL unless every call is on the world's menu, and no honest sender does the attacker a favour.
 */
GPtrArray *script_of_calls(const cJSON *calls, const struct world *world);
