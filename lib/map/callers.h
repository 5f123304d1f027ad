/* Who may get to a step, by the names of the roles that its checks ask for. */
#pragma once

#include "analysis/ir/ir.h"

/* An account or a group that a contract tells from other callers. */
struct holder {
    const char *name;           /* "owner", "MINTER_ROLE", "registry.governor()" */
    const struct slot *record;  /* the state that says who it is, or whom to ask; may be NULL */
    const char *key;            /* the constant under which a table of roles keeps it, or NULL */
    const struct step *inquiry; /* the call by which another contract is asked, or NULL */
    bool is_fixed;              /* it is a constant, or the contract itself */
};

typedef struct callers {
    GArray *holders;  /* of struct holder */
    const char *text; /* "anyone", "owner or MINTER_ROLE"; it lives as long as the process */
} Callers;

/* If the step lies in a function that grants any role, as grantRole does, `granted` names the one
 * whose administrators are wanted. With NULL, they are those of all roles. */
struct callers callers_of(const struct step *step, const char *granted);

void callers_clear(struct callers *callers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Callers, callers_clear)

/* The step whose callers are the entry's: the least guarded of its effects, or else its end. */
const struct step *entry_threshold(const struct entry *entry);

/* Whether the write is to that role of its table, or may be. */
bool write_concerns(const struct step *write, const char *key);
