/* Compares a V2 with the V1 that lies beside it, if that has an initializer. */
#pragma once

#include "solidity/target.h"

void review_versions(const struct target *target, GPtrArray *findings);
