/* The proof that no external call of a function lets its callee do harm by calling back. */
#pragma once

#include "analysis/refute/proof.h"

bool prove_no_reentrancy(const struct proof_context *proof);
