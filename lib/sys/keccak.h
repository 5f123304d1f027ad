/* Ethereum's hash. It is SHA3-256 with the padding that Keccak had before it was standardised. */
#pragma once

#include <stdint.h>

enum { KECCAK_BYTES = 32 };

void keccak256(const char *text, uint8_t digest[KECCAK_BYTES]);
