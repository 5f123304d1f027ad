/* The `exports` of a package.json, read as Node does. */
#pragma once

#include "stream/json.h"

/* The paths within the package that `subpath`, such as "./token/ERC20.sol", may stand for, best
 * first. The list owns them. */
GPtrArray *exports_resolve(const cJSON *exports, const char *subpath);
