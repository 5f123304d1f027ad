#include "evm/word.h"

#include <endian.h>
#include <glib.h>
#include <gmp.h>
#include <string.h>

enum { LIMBS = 4 };

G_STATIC_ASSERT(GMP_NUMB_BITS == 64);

Word word_read(const uint8_t *bytes)
{
    uint64_t big[LIMBS];

    memcpy(big, bytes, sizeof big);
    return (Word){{be64toh(big[3]), be64toh(big[2]), be64toh(big[1]), be64toh(big[0])}};
}

void word_write(Word word, uint8_t *bytes)
{
    const uint64_t big[] = {htobe64(word.limb[3]), htobe64(word.limb[2]), htobe64(word.limb[1]),
                            htobe64(word.limb[0])};

    memcpy(bytes, big, sizeof big);
}

Word word_add(Word a, Word b)
{
    mpn_add_n(a.limb, a.limb, b.limb, LIMBS);
    return a;
}

Word word_subtract(Word a, Word b)
{
    mpn_sub_n(a.limb, a.limb, b.limb, LIMBS);
    return a;
}

Word word_scale(Word a, Word b, Word divisor)
{
    mp_limb_t product[2 * LIMBS], quotient[2 * LIMBS] = {0}, remainder[LIMBS];
    mp_size_t length = (word_width(divisor) + 63) / 64;

    mpn_mul_n(product, a.limb, b.limb, LIMBS);
    if (length > 0)
        mpn_tdiv_qr(quotient, remainder, 0, product, G_N_ELEMENTS(product), divisor.limb, length);
    return (Word){{quotient[0], quotient[1], quotient[2], quotient[3]}};
}

Word word_multiply(Word a, Word b)
{
    return word_scale(a, b, word_of(1));
}

Word word_divide(Word a, Word b)
{
    return word_scale(a, word_of(1), b);
}

Word word_units(uint64_t number, unsigned exponent)
{
    Word word = word_of(number);

    for (; exponent >= 9; exponent -= 9)
        mpn_mul_1(word.limb, word.limb, LIMBS, 1000000000);
    for (; exponent > 0; exponent--)
        mpn_mul_1(word.limb, word.limb, LIMBS, 10);
    return word;
}

Word word_truncate(Word word, unsigned bits)
{
    for (unsigned i = bits / 64; i < LIMBS; i++)
        word.limb[i] &= i == bits / 64 ? (UINT64_C(1) << bits % 64) - 1 : 0;
    return word;
}

unsigned word_width(Word word)
{
    for (unsigned i = LIMBS; i-- > 0;)
        if (word.limb[i])
            return 64 * (i + 1) - (unsigned)__builtin_clzll(word.limb[i]);
    return 0;
}

double word_to_double(Word word)
{
    mpz_t number;

    return mpz_get_d(mpz_roinit_n(number, word.limb, LIMBS));
}

char *word_decimal(Word word, unsigned decimals)
{
    char digits[WORD_BITS];
    int length = gmp_snprintf(digits, sizeof digits, "%0*Nd", MIN(decimals, 77) + 1, word.limb,
                              (mp_size_t)LIMBS);
    int point = length - (int)MIN(decimals, 77);

    while (length > point && digits[length - 1] == '0')
        length--;
    return g_strdup_printf("%.*s%s%.*s", point, digits, length > point ? "." : "", length - point,
                           digits + point);
}

char *word_hex(Word word, unsigned bytes)
{
    char digits[2 * WORD_BYTES + 1];

    gmp_snprintf(digits, sizeof digits, "%064Nx", word.limb, (mp_size_t)LIMBS);
    return g_strdup(digits + (size_t)2 * (WORD_BYTES - bytes));
}
