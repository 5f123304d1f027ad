/* The EVM's unsigned word of 256 bits, passed by value. An address is a word too. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { WORD_BYTES = 32, WORD_BITS = 256, ADDRESS_BITS = 160 };

/* The least significant limb first, as revm and GMP have it. */
typedef struct word {
    uint64_t limb[4];
} Word;

#define WORD_ZERO ((Word){{0}})
#define WORD_MAX ((Word){{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}})

static inline Word word_of(uint64_t number)
{
    return (Word){{number}};
}

static inline bool word_equal(Word a, Word b)
{
    return !((a.limb[0] ^ b.limb[0]) | (a.limb[1] ^ b.limb[1]) | (a.limb[2] ^ b.limb[2]) |
             (a.limb[3] ^ b.limb[3]));
}

static inline bool word_is_zero(Word word)
{
    return word_equal(word, WORD_ZERO);
}

static inline bool word_less(Word a, Word b)
{
    int top = 3;

    while (top > 0 && a.limb[top] == b.limb[top])
        top--;
    return a.limb[top] < b.limb[top];
}

/* From and to the big-endian bytes of calldata. */
Word word_read(const uint8_t *bytes);
void word_write(Word word, uint8_t *bytes);

/* These wrap, as the EVM's do, and a division by zero gives zero. */
Word word_add(Word a, Word b);
Word word_subtract(Word a, Word b);
Word word_multiply(Word a, Word b);
Word word_divide(Word a, Word b);

/* a * b / divisor, with no overflow in between. */
Word word_scale(Word a, Word b, Word divisor);

/* number * 10^exponent. */
Word word_units(uint64_t number, unsigned exponent);

Word word_truncate(Word word, unsigned bits);
unsigned word_width(Word word); /* the bits that it needs */
double word_to_double(Word word);

/* The caller frees each text. With 18 decimals, 1500000000000000000 is "1.5". */
char *word_decimal(Word word, unsigned decimals);
char *word_hex(Word word, unsigned bytes); /* of the lowest bytes, without 0x */
