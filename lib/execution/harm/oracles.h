/* The oracles of one thing that happens in the last call. */
#pragma once

#include "execution/harm/judge.h"

oracle shows_destruction, shows_wrap, shows_unpaid, shows_broken_total;
