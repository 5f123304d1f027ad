/* The oracles of a last call that fails, and ought not to. */
#pragma once

#include "execution/harm/judge.h"

oracle shows_dead_function, shows_failed_assertion, shows_blockade;
