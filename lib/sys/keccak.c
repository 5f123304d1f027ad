#include "sys/keccak.h"

#include <nettle/sha3.h>
#include <string.h>

static void absorb(struct sha3_state *state, size_t position, uint8_t byte)
{
    state->a[position / 8] ^= (uint64_t)byte << position % 8 * 8;
}

void keccak256(const char *text, uint8_t digest[KECCAK_BYTES])
{
    keccak256_bytes(text, strlen(text), digest);
}

void keccak256_bytes(const void *data, size_t length, uint8_t digest[KECCAK_BYTES])
{
    struct sha3_state state = {0};
    size_t position = 0;

    for (size_t i = 0; i < length; i++) {
        absorb(&state, position++, ((const uint8_t *)data)[i]);
        if (position == SHA3_256_BLOCK_SIZE) {
            sha3_permute(&state);
            position = 0;
        }
    }
    absorb(&state, position, 0x01);
    absorb(&state, SHA3_256_BLOCK_SIZE - 1, 0x80);
    sha3_permute(&state);
    for (size_t i = 0; i < KECCAK_BYTES; i++)
        digest[i] = (uint8_t)(state.a[i / 8] >> i % 8 * 8);
}
