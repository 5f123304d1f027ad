/* The literal settings of a Hardhat or Truffle configuration, which is a program and is not run. */
#pragma once

#include "solidity/config/tree.h"

/* An array of what the text assigns, and of the other objects in it. `a.b = "c"` gives
 * {"a": {"b": "c"}}. A constant stands for its value. A computed property is null, and anything
 * else that is computed is left out. */
cJSON *script_parse(const char *script);
