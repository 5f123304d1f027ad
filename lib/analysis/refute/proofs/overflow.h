/* The proof that no arithmetic wraps and no cast truncates. */
#pragma once

#include "analysis/refute/proof.h"

bool prove_no_overflow(const struct proof_context *proof);
