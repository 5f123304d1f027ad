/* Call resolution: which of the project's own contracts an external call may run.
 *
 * A receiver is known by the `new` that made it, or else by its type: the contracts that inherit
 * that type, or if none does, those that have all of its functions. Proxies and clones are known by
 * the type that they are used as. Only creation is proof: whoever chooses an address may give any
 * code the type, so ask outsider_chooses too. */
#pragma once

#include "analysis/ir/ir.h"

/* The contract that a call is sure to run, since this one has created it; or NULL. */
const struct node *call_created_callee(const struct step *step);

/* The contract or interface that the receiver is taken for, or NULL. */
const struct node *call_interface(const struct step *step);

/* Of struct contract: all that the receiver may be. It is empty for a call that leaves the project,
 * and for a token's standard functions behind an interface, which may be any token's. */
const GPtrArray *call_contracts(const struct step *step);

/* Of struct entry: what the call runs in each of those. The getter of a variable is no entry. */
const GPtrArray *call_entries(const struct step *step);

/* The function or variable that the call runs in one of its contracts; NULL if it has none. */
const struct node *call_member(const struct step *step, const struct contract *contract);

/* Whether it makes calls that its source does not spell out, as a wallet or a proxy does. */
bool contract_can_call_anything(const struct contract *contract);

/* The function or public variable of a contract that answers to a declaration, or NULL. */
const struct node *contract_member_for(const struct node *contract, const struct node *declared);

/* The external entry with that name, such as "receive"; or NULL. */
const struct entry *contract_entry_named(const struct contract *contract, const char *name);

/* Of struct entry: all in the callee that the caller may call, going by the functions' names alone.
 * The caller frees the list. */
GPtrArray *entries_called(const struct contract *caller, const struct contract *callee);

/* The contract or interface behind a type such as "contract IVault"; or NULL. */
const struct node *contract_of_type(const struct ast *ast, const char *type);

/* Whether all of its code is in sight. An heir may add to an abstract contract. */
static inline bool contract_is_deployable(const struct contract *contract)
{
    return !(contract->node->traits & (IS_ABSTRACT | IS_LIBRARY));
}
