/* Proofs that what a function does is kept for privileged callers, or is not theirs to steer. */
#pragma once

#include "analysis/refute/proof.h"

bool prove_caller_checked(const struct proof_context *proof);

bool prove_recipient_fixed(const struct proof_context *proof);

bool prove_payer_consents(const struct proof_context *proof);

bool prove_delegate_fixed(const struct proof_context *proof);
