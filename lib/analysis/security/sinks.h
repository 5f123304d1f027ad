/* What rides on a piece of state. */
#pragma once

#include "analysis/ir/ir.h"

/* A step of another entry in which the state that is written sets a price, an amount, a recipient
 * or a contract to trust, or allows a payment; or NULL. */
const struct step *funds_governed_by(const struct step *write);
