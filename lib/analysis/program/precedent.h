/* Precedents: the places where a contract keeps for trusted callers what one step does for anyone.
 * A code base states its rules by repetition. */
#pragma once

#include "analysis/ir/ir.h"

/* A guarded write of the same state in another entry, if no other entry writes it for anyone. */
const struct step *write_precedent(const struct step *write);

/* A guarded call of the same contract in another entry, if no other entry calls it for anyone. */
const struct step *call_precedent(const struct step *step);

/* The check by which the project's own callee refuses strangers, or NULL. */
const struct step *callee_gate(const struct step *step);

/* Whether the callee is the project's own, and would take the same call from anyone. */
bool callee_is_open(const struct step *step);

/* A check that keeps some function of the contract for privileged callers, or NULL. */
const struct step *admin_gate(const struct contract *contract);

/* A means to restrict callers that the contract declares and never uses: a modifier that looks at
 * the caller, or an address that it is given at deployment. NULL if there is none. */
const struct node *idle_guard(const struct contract *contract);
