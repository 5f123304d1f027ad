/* What a finding means: which proof could answer it, and which declaration it is about. */
#pragma once

#include "analysis/ast/node.h"
#include "stream/record.h"

/* What one engine said. */
struct claim {
    const char *type, *family, *check, *words;
    const struct node *place; /* the function, modifier, state variable or contract at its line */
};

/* Whether the claim comes from a tool whose checks have one known meaning. */
bool claim_is_exact(const struct claim *claim);

/* Whether it is in a person's or a model's own words, and those match the pattern. */
bool claim_speaks_of(const struct claim *claim, const char *pattern);

/* The declaration that a finding at this location of a file means, or NULL if that is in doubt. */
const struct node *claim_place(const struct claim *claim, const struct node *file,
                               const struct location *at);
