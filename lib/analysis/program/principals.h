/* Whom a restricted entry admits. A principal is an account or a group that the caller is checked
 * against: an owner, the holders of a role, the members of a list. */
#pragma once

#include "analysis/ir/ir.h"

struct principal {
    const char *name;           /* as the source has it: "owner", "MINTER_ROLE" */
    const struct slot *account; /* the variable that names it, if it is a single account */
    const struct slot *record;  /* the state that says who it is; NULL if that is not known */
    const struct step *check;
};

/* Of struct principal. It is empty if outsiders can call the entry. */
GArray *entry_principals(const struct entry *entry);

/* Whether a single account alone can call the entry. If so, it is put in `principal`. */
bool entry_admits_one(const struct entry *entry, struct principal *principal);
