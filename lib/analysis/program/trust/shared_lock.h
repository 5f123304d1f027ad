/* A lock that several contracts share: it lies in one of the project's own, and each of the others
 * takes and releases it by a call. That the address has the project's code is presumed, so it is no
 * proof. */
#pragma once

#include "analysis/ir/ir.h"

/* Whether such a lock is held during the call, and stops a step of the same contract meanwhile. */
bool shared_lock_shuts(const struct step *call, const struct step *step);
