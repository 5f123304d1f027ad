/* Ethereum's hash. It is SHA3-256 with the padding that Keccak had before it was standardised. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { KECCAK_BYTES = 32 };

void keccak256(const char *text, uint8_t digest[KECCAK_BYTES]);
void keccak256_bytes(const void *data, size_t length, uint8_t digest[KECCAK_BYTES]);
