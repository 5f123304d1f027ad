/* Which prover answers which finding. */
#pragma once

#include "analysis/refute/proof.h"

/* Which claims a prover answers. The last row has no type. */
extern const struct prover {
    const char *type;
    const char *checks; /* of Slither and Aderyn */
    const char *unless; /* a pattern for the words of others that mean something else, or NULL if
                           the prover answers no words at all */
    proof_method *prove;
} provers[];

/* NULL if no proof is known for such a claim. */
proof_method *proof_method_for(const struct claim *claim);
