/* The oracles about funds: a gain of the attacker's, and a user who is locked in. Each compares
 * the run with one in which the attacker does nothing. */
#pragma once

#include "execution/harm/judge.h"

oracle shows_gain, shows_lock;

/* Whether the users of the script can take out less, by half of the gain or more. */
bool gain_is_owed(const struct court *court, const struct harm *harm);

bool lock_has_no_way_round(const struct court *court, const struct harm *harm);

/* Whether these takings, in whole units of each asset, could be a gain. */
bool takings_look_like_gain(const struct world *world, const double *takings, bool has_traded);
