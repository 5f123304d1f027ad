/* What a finding means: which proof could answer it, and which declaration it is about. */
#pragma once

#include "analysis/ast/node.h"

/* What one engine said. */
struct charge {
    const char *type, *family, *check, *words;
    const struct node *place; /* the function, modifier, state variable or contract at its line */
};

/* Whether the charge comes from a tool whose checks have one known meaning. */
bool charge_is_exact(const struct charge *charge);

/* Whether it is in a person's or a model's own words, and those match the pattern. */
bool charge_speaks_of(const struct charge *charge, const char *pattern);

/* The declaration that a finding on these lines of a file means, or NULL if that is in doubt.
 * `function` is the name that the finding gives, or NULL. */
const struct node *charge_place(const struct charge *charge, const struct node *file, int line,
                                int end_line, const char *function);
