/* The state that says who is in charge: an owner, a set of admins, a table of roles. */
#pragma once

#include "analysis/ir/ir.h"

/* A step that only those named in the slot can reach, as the gravest of its kind; or NULL. What
 * belongs to an item or an account, such as its holder or an allowance, is no authority. */
const struct step *slot_commands(const struct contract *contract, const struct slot *slot);

/* If the write lets the sender name who is in charge, the step that this gives them; or NULL. */
const struct step *write_appoints(const struct step *write);

/* Whether some step of the contract is kept for privileged callers, or it notes its deployer. */
bool contract_has_admin(const struct contract *contract);

/* Whether the step pays its caller, who is restricted but not in charge: one of a list, or a party
 * that the deployer named for good. */
bool step_pays_admitted_party(const struct step *step);

/* Whether the write raises a flag for good, without having looked at it: `initialized = true`. */
bool write_ends_setup(const struct step *write);
