/* Finds a struct, an enum or a value type by the name that solc spells it with. */
#pragma once

#include "analysis/ast/node.h"

/* `name` is such as "Book.Side". Two versions of a contract may declare types of one name, so the
 * import that is nearest to `user` wins. May give NULL. */
const struct node *type_named(const struct ast *ast, const struct node *user, const char *name);
