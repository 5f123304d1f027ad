/* Proofs by example, against claims that a contract lacks something. */
#pragma once

#include "analysis/refute/proof.h"

bool prove_state_written(const struct proof_context *proof);

bool prove_ether_free(const struct proof_context *proof);
