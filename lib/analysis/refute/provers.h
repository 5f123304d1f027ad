/* Which prover answers which finding. */
#pragma once

#include "analysis/refute/proof.h"

/* Which charges a prover answers. The last row has no type. */
extern const struct remit {
    const char *type;
    const char *checks; /* of Slither and Aderyn */
    const char *unless; /* a pattern for the words of others that mean something else, or NULL if
                           the prover answers no words at all */
    prover *prove;
} remits[];

/* NULL if no proof is known for such a charge. */
prover *prover_for(const struct charge *charge);
