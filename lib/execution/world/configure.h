/* What an admin does between deployment and launch, and what users do before their first call. */
#pragma once

#include "execution/guess/guess.h"

/* Grants roles, fills the settings that are empty, and hands out the project's tokens. The attacker
 * gets tokens, as anyone can buy them, but never a role or a place on a list. */
void configure_contracts(struct world *world, struct guesser *guesser);

/* Each holder lets each contract that pulls tokens take theirs. It may be called again. */
void grant_approvals(struct world *world);
