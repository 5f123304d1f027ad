/* As much of TOML as a foundry.toml needs. What cannot be understood is passed over. */
#pragma once

#include "solidity/config/tree.h"

/* Always gives an object. */
cJSON *toml_parse(const char *text);
