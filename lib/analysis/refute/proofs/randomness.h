/* Tools take any remainder near block data for a draw. The proof is that each is only a sum on
 * time, or has no block data in it. */
#pragma once

#include "analysis/refute/proof.h"

bool prove_no_draw(const struct proof_context *proof);
