/* The versions of the EVM, and which compilers know them. */
#pragma once

#include "solidity/pragma.h"

/* The newest that has been deployed, and Foundry's default. */
#define EVM_NEWEST "osaka"

/* The name as solc spells it, whatever its case in `name`; NULL if there is no such version. */
const char *evm_named(const char *name);

/* Greater for a later version; -1 for NULL or an unknown name. */
int evm_rank(const char *name);

/* The version `name`, or the newest before it that this solc knows. NULL if it knows none. */
const char *evm_known_to(gint64 solc, const char *name);

/* "homestead, tangerineWhistle, ...". The caller frees it. */
char *evm_names(void);
