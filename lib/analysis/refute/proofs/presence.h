/* Proofs by example, against charges that a contract lacks something. */
#pragma once

#include "analysis/refute/proof.h"

bool prove_state_written(const struct trial *trial);

bool prove_ether_free(const struct trial *trial);
