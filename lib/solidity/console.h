/* Contracts often keep Hardhat's debugging import. An audit should not need Hardhat for that. */
#pragma once

#define CONSOLE_IMPORT "hardhat/console.sol"

/* A library with the same functions, which do nothing, as on a real chain. The caller frees it. */
char *console_stand_in(void);
