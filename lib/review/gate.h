/* A gate is a test of the caller, named so that it can be recognised in another compilation: by the
 * state, calls and constants that it consults, and not by how the source spells it. */
#pragma once

#include "analysis/ir/ir.h"

struct gate {
    char *key;
    const struct step *step;
    enum access access;        /* whom it lets by: members, or the appointed */
    const struct slot *record; /* that says who they are; may be NULL */
    bool admits_one;           /* it compares the caller with an address */
    bool admits_admins;        /* it asks for the role zero, which by convention grants the rest */
    bool bars;                 /* it keeps out those on a list */
};

/* Of struct gate, one for each key. The list owns them. */
GPtrArray *entry_gates(const struct entry *entry);

/* The one with this gate's key, or NULL. */
const struct gate *gate_among(const struct gate *gate, const GPtrArray *gates);

/* Whether the step can have no effect unless the caller passes one of these gates, which may be
 * those of another version. */
bool gates_guard(const GPtrArray *gates, const struct step *step);

/* The modifier or the condition that makes the test, as the source has it. */
const struct node *gate_site(const struct gate *gate);
