/* Reads brownie-config.yaml. Brownie installs the packages of all projects in one folder, each as
 * OWNER/NAME@VERSION, and an import or a remapping may name them so. */
#pragma once

#include "solidity/manifest.h"

void read_brownie(struct manifest *manifest, const char *text);
