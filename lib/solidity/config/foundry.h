/* Reads foundry.toml as `forge config` does. */
#pragma once

#include "solidity/manifest.h"

void read_foundry(struct manifest *manifest, const char *text);
