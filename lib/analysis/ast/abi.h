/* Functions as the ABI sees them, where a contract is an address and a struct a tuple. The caller
 * frees each string. */
#pragma once

#include "analysis/ast/node.h"

/* "transfer(address,uint256)", of an external function or of a variable's getter. It is NULL for
 * what no such call can reach: a constructor, fallback, receive or a library's function. */
char *abi_signature(const struct ast *ast, const struct node *member);

/* "0xa9059cbb", or NULL for NULL. */
char *abi_selector(const char *signature);
