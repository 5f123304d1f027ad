/* The check `storage-layout`. */
#pragma once

#include "review/comparison.h"

/* Whether it is set up by a function, as a contract behind a proxy has to be. */
bool contract_has_initializer(const struct node *contract);

/* Reports nothing unless the earlier version has an initializer. */
void compare_storage(const struct comparison *comparison);
