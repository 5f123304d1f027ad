/* The oracles of something that was to happen once, and happens again. */
#pragma once

#include "execution/harm/judge.h"

oracle shows_excess, shows_replay, shows_repeat;
