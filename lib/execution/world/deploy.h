/* Deploys and initializes the audited contracts, each after those that it is given. */
#pragma once

#include "execution/guess/guess.h"

/* Fills world->contracts, and world->failures with the reasons of the rest. */
void deploy_contracts(struct world *world, struct guesser *guesser);

/* Takes the audited contracts that the last action created for a part of the world. */
void adopt_children(struct world *world);

/* Makes a deployed contract one of those that are called. */
void admit_contract(struct world *world, const struct account *contract);

bool function_initializes(const struct function *function);

/* The one with the most parameters, if a base has another; or NULL. */
const struct function *initializer_of(const struct artifact *artifact);

/* It has an initializer, which takes a transaction of its own. */
bool is_initialized_late(const struct artifact *artifact);
