/* How a contract is deployed, and so whether "nothing ever does this" can be said of it. */
#pragma once

#include "analysis/ir/ir.h"

/* Whether it can be deployed as it stands, and all the code that runs as it has been read. */
bool contract_is_whole(const struct contract *contract);

/* Whether no other contract's code can use the slot, as facets and modules do. */
bool slot_is_exclusive(const struct contract *contract, const struct slot *slot);

/* Whether its deployer gives it settings. A mock or a sketch has none, and leaves much undone. */
bool contract_is_configured(const struct contract *contract);

/* Whether the write is a constructor's or an initializer's. */
bool write_sets_up(const struct step *write);

/* A step which shows that the contract runs behind a proxy, or NULL: its constructor shuts its
 * initializer. */
const struct step *contract_proxy_sign(const struct contract *contract);

/* Whether the write may leave something other than zero in the storage that users deal with. A
 * constructor's does not reach a proxy. */
bool write_fills(const struct step *write);

/* Whether the entry can be called from outside, and may change state. */
bool entry_transacts(const struct entry *entry);
