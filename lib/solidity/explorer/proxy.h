/* What an explorer's reply says of the code behind a proxy. */
#pragma once

#include "stream/json.h"

/* `contract` is the object about one address, from Etherscan, Blockscout or Sourcify. Gives the
 * rest of a sentence, "is a proxy; audit its implementation, 0x..., too", or NULL if it is none. */
char *proxy_describe(const cJSON *contract);
