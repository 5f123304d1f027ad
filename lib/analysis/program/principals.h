/* Whom a restricted entry admits. A principal is an account or a group that the caller is checked
 * against: an owner, the holders of a role, the members of a list. */
#pragma once

#include "analysis/dataflow/guard.h"

struct principal {
    const char *name;           /* as the source has it: "owner", "MINTER_ROLE" */
    const struct slot *account; /* the variable that names it, if it is a single account */
    const struct slot *record;  /* the state that says who it is; NULL if that is not known */
    const struct step *check;
    struct predicate predicate;  /* that admits them */
    const struct value *subject; /* what the caller is compared with, or found in; may be NULL */
    const struct value *key;     /* the constant that names a role in a table of roles, or NULL */
};

/* The name of the constant that a value was written as, or NULL. */
const char *constant_name(const struct value *value);

/* Of struct principal: those of the checks on a path through the step that restrict the caller to
 * `least` or more. */
GArray *step_principals(const struct step *step, enum access least);

/* Whether nobody gets to the step without being one of an array of struct principal. */
bool principals_guard(const GArray *principals, const struct step *step);

/* Of struct principal. It is empty if outsiders can call the entry. */
GArray *entry_principals(const struct entry *entry);

/* Whether a single account alone can call the entry. If so, it is put in `principal`. */
bool entry_admits_one(const struct entry *entry, struct principal *principal);
