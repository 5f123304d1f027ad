/* The record of one way into a contract. */
#pragma once

#include "map/names.h"

/* It also notes what the entry lets each role do, in the contract's list of role records. */
cJSON *entry_record(const struct entry *entry, GPtrArray *roles, const struct names *names);

/* For the getter of a public variable. */
cJSON *getter_record(const struct ast *ast, const struct node *variable, const struct names *names);
