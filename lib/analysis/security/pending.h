/* State that is out of date while a call has control, because its entry updates it afterwards. */
#pragma once

#include "analysis/ir/ir.h"

/* Whether the write is still to come, and is more than the release of a lock or the undoing of a
 * failed payment. It is not if the entry reverts on finding that its place has changed, or if
 * it lies in a branch that excludes the call. */
bool write_is_pending(const struct step *write, const struct step *call);

/* The read before the call that the entry has acted on and that the write makes good; or NULL. */
const struct value *read_awaiting(const struct step *write, const struct step *call);

/* Whether a check on the way to the call decides on the value. */
bool call_is_allowed_by(const struct step *call, const struct value *state);
