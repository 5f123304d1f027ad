/* Where an entry checks a signature, and what the signature covers. */
#pragma once

#include "analysis/ir/ir.h"

/* If the step recovers a signer, or asks a wallet by ERC-1271, in an entry that goes on to change
 * something: the digest. It is NULL too where the digest is not built in sight. */
const struct value *step_verifies(const struct step *step);

/* Whether the step checks a signature of a hash that the caller supplies ready-made. */
bool digest_is_given(const struct step *step);

/* Whether the value is signed, alone or within a struct or list. */
bool digest_covers(const struct value *digest, const struct value *value);

/* Whether the value is made of the signature's own r or s. */
bool value_holds_signature(const struct value *value, const struct step *recovery);
