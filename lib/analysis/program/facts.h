/* The model as `fact` records, which auditai-facts(1) defines. */
#pragma once

#include "analysis/ir/ir.h"
#include "solidity/target.h"

/* Gives each fact of a contract to `take`, which must not keep it. */
void contract_facts(const struct contract *contract, const char *target,
                    void (*take)(const cJSON *fact));

/* Writes the facts of a target's most derived contracts, and gives its status. */
cJSON *write_facts(const struct target *target);
