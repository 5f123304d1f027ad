/* Why an action failed, in words. */
#pragma once

#include "execution/machine/machine.h"

enum { PANIC_ASSERT = 0x01, PANIC_INDEX = 0x32 };

/* The code of the Panic that it ended in, or 0. */
unsigned panic_code(const struct trace *trace);

/* The string that it reverted with, on one line; or NULL. The caller frees each text. */
char *revert_reason(const struct trace *trace);

/* "initialize reverts at Vault.sol:31, `require(fee < 100);`". */
char *describe_failure(const struct trace *trace, const struct function *function);
