/* As much of YAML as a brownie-config.yaml needs: nested mappings, and lists of scalars. */
#pragma once

#include "solidity/config/tree.h"

/* Always gives an object. A null is left out. */
cJSON *yaml_parse(const char *text);
