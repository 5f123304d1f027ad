/* The oracle of a privilege that the attacker takes. */
#pragma once

#include "execution/harm/judge.h"

/* Her last call is a restricted one, or else it changes a setting. */
oracle shows_privilege;
