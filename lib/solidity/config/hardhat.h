/* Reads the configuration of Hardhat, or that of Truffle, which has much the same shape. A program
 * can put its settings together in many ways, so they are known by their keys, wherever they are.
 */
#pragma once

#include "solidity/manifest.h"

void read_hardhat(struct manifest *manifest, const char *text);
