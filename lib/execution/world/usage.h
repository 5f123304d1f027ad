/* What a contract does with an address: the calls that it makes on it, at once or from storage. */
#pragma once

#include "execution/code/artifact.h"

/* Of struct step: the calls of declared functions. `position` is the parameter's, and `member`
 * names a field within it, or is NULL. The caller frees the list. */
GPtrArray *calls_on_parameter(const struct entry *entry, unsigned position, const char *member);

/* Of struct entry: those that only the address in this parameter may call, once it is stored. */
GPtrArray *entries_reserved_for(const struct entry *entry, unsigned position, const char *member);

/* Of struct step, likewise: those on an address that the source has written out. */
GPtrArray *calls_on_constant(const struct contract *contract, const struct value *constant);

/* That address, if the call is made on one; else NULL. */
const struct value *constant_receiver(const struct step *call);

/* Whether one contract calls a function of that name on any other. */
bool contract_calls(const struct contract *contract, const char *name);
