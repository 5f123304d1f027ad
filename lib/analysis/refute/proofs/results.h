/* The proof that no call's failure goes unnoticed. */
#pragma once

#include "analysis/refute/proof.h"

bool prove_results_checked(const struct proof_context *proof);
