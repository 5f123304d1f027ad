/* What kind of state a slot holds, by its type and by how it is written. */
#pragma once

#include "analysis/ir/ir.h"

/* Whether it lies within a mapping or an array. */
bool slot_is_keyed(const struct slot *slot);

/* Whether it is one boolean for the whole contract, such as a pause. */
bool slot_is_switch(const struct slot *slot);

/* Whether the write stores an argument as it was given, or a part of one. */
bool write_is_setting(const struct step *write);
