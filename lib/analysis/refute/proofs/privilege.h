/* Privileged callers are trusted. But a check of the caller is no proof where that caller is a
 * contract that outsiders may steer, or where outsiders can overwrite any state. */
#pragma once

#include "analysis/refute/proof.h"

/* It trusts those whom an initializer appoints: see entry_is_initializer. */
bool step_is_for_administrators(const struct step *step);

/* Whether only the deployer, or privileged callers acting on their own, can reach the step. If so,
 * it cites the check. */
bool cite_privilege(const struct proof_context *proof, const struct step *step);

/* Whether the value rests on something that passes for the caller, but may be another address. */
bool caller_can_be_faked(const struct value *value);

/* Whether only privileged callers have a say in the value. */
bool value_is_reserved(const struct value *value, const struct contract *contract);
