/* Contracts often keep Hardhat's debugging import. An audit should not need Hardhat for that. */
#pragma once

#include <stdbool.h>

#define CONSOLE_IMPORT "hardhat/console.sol"

/* Buidler and Truffle have the same library. */
bool is_console(const char *import);

/* A library with the same functions, which do nothing, as on a real chain. The caller frees it. */
char *console_stand_in(void);
