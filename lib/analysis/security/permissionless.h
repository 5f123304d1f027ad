/* What a passer-by can do: one who has no standing with the contract, and gives it nothing. */
#pragma once

#include "analysis/ir/ir.h"

/* Whether anyone can get to the step, in any call and not just the first, and has not to earn it.
 */
bool step_is_free(const struct step *step);

/* As step_is_free, but it may be for the first caller alone. */
bool step_is_unguarded(const struct step *step);

/* Whether the only check of the caller compares them with an argument, which is theirs to give. */
bool caller_vouches_for_self(const struct step *step);

/* Whether the caller picks the value outright: it comes of arguments and nothing else. */
bool caller_picks(const struct value *value);

/* A value_test. */
bool is_number_argument(const struct value *value, const void *unused);

/* Whether the value has to be on a list, or equal to something that the contract knows. */
bool value_is_vetted(const struct value *value, const struct step *at);

/* Where a key is a hash, the address in it that the caller picks, if another write has the caller
 * in its stead; or NULL. */
const struct value *hashed_account(const struct value *place);

/* That, or the key of a place or state that is an address which the caller picks; or NULL. */
const struct value *named_account(const struct value *place);

/* Whether an outsider can decide this address: it is the caller, an argument, or stored from one.
 */
bool outsider_chooses(const struct value *address);
