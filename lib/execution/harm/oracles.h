/* The oracles that need no accounting of funds. */
#pragma once

#include "execution/harm/judge.h"

oracle shows_privilege, shows_destruction, shows_wrap, shows_unpaid, shows_broken_total,
    shows_dead_function, shows_failed_assertion;
