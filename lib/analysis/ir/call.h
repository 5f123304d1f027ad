/* What an external call can do, whatever interface it belongs to. */
#pragma once

#include "analysis/ir/ir.h"

/* NULL when there are fewer. */
const struct value *call_argument(const struct call *call, unsigned position);

/* A plain payment goes to a party, who may be anyone's contract. A constant is no party. */
bool call_pays_party(const struct call *call);

/* Whether the step runs other code that has the gas and the right to change state. */
bool step_yields_control(const struct step *step);

/* Whether it may change any part of storage: a delegatecall, or what we cannot read. */
bool step_writes_anywhere(const struct step *step);
