/* The limits of a trade with an exchange that follows no standard, by what its interface calls its
 * parameters. */
#pragma once

#include "analysis/standards/trades.h"

bool step_declares_limits(const struct step *step, struct trade *trade);

/* A field of a struct that is written out, or filled in by name; NULL if it is out of sight. */
const struct value *struct_field(const struct value *value, unsigned position, const char *name);

/* The declaration behind a type such as "struct Pool.Key memory"; or NULL. */
const struct node *struct_of_type(const struct ast *ast, const char *type);
