/* What a project says that it is meant to do: its README, its scope and its known issues. */
#pragma once

#include "solidity/target.h"

/* The text of those files, each under its name. It is empty with AUDITAI_NO_DOCS. */
char *intent_of(const struct target *target);
