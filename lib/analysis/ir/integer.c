#include "analysis/ir/integer.h"

#include "analysis/ast/type.h"

#include <glib.h>
#include <gmp.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* GMP's view of a finite integer. */
#define VIEW(integer) mpz_roinit_n((mpz_t){0}, (integer).limbs, (integer).size)

static int sign_of(struct integer integer)
{
    return (integer.size > 0) - (integer.size < 0);
}

static struct integer infinity(int sign)
{
    return (struct integer){.size = sign, .is_infinite = true};
}

/* Converts a number of GMP, and frees it. */
static struct integer take(mpz_ptr number)
{
    struct integer integer = {.size = mpz_sgn(number) * (int)mpz_size(number)};

    if (mpz_sizeinbase(number, 2) > INTEGER_BITS)
        integer = infinity(mpz_sgn(number));
    else
        memcpy(integer.limbs, mpz_limbs_read(number), mpz_size(number) * sizeof(mp_limb_t));
    mpz_clear(number);
    return integer;
}

static struct integer compute(void (*function)(mpz_ptr, mpz_srcptr, mpz_srcptr), struct integer one,
                              struct integer other)
{
    mpz_t result;

    mpz_init(result);
    function(result, VIEW(one), VIEW(other));
    return take(result);
}

struct integer integer_of(double number)
{
    mpz_t result;

    if (isinf(number))
        return infinity(number < 0 ? -1 : 1);
    mpz_init_set_d(result, number);
    return take(result);
}

/* Multiplies by 10 to the exponent, if the result is whole. */
static bool scale(struct integer *integer, long exponent)
{
    struct integer power = integer_power(integer_of(10), integer_of(fabs((double)exponent)));

    if (exponent < 0 && (power.is_infinite || !mpz_divisible_p(VIEW(*integer), VIEW(power))))
        return false;
    *integer = (exponent < 0 ? integer_divide : integer_multiply)(*integer, power);
    return !integer->is_infinite;
}

bool integer_parse(const char *text, double unit, struct integer *integer)
{
    g_autoptr(GString) digits = g_string_new(text);
    bool is_hex = g_ascii_strncasecmp(text, "0x", 2) == 0;
    long exponent = 0;
    mpz_t number;

    g_string_replace(digits, "_", "", 0);
    char *letter = is_hex ? NULL : strpbrk(digits->str, "eE");
    if (letter) {
        exponent = CLAMP(strtol(letter + 1, NULL, 10), -G_MAXINT, G_MAXINT);
        g_string_truncate(digits, (gsize)(letter - digits->str));
    }
    if (strchr(digits->str, '.'))
        exponent -= (long)strlen(strchr(digits->str, '.') + 1);
    g_string_replace(digits, ".", "", 1);

    bool is_number =
        mpz_init_set_str(number, digits->str + (is_hex ? 2 : 0), is_hex ? 16 : 10) == 0;
    *integer = integer_multiply(take(number), integer_of(unit));
    return is_number && !integer->is_infinite && scale(integer, exponent);
}

char *integer_text(struct integer integer)
{
    if (integer.is_infinite)
        return g_strdup(integer.size < 0 ? "-infinity" : "infinity");
    return mpz_get_str(g_malloc(mpz_sizeinbase(VIEW(integer), 10) + 2), 10, VIEW(integer));
}

double integer_to_double(struct integer integer)
{
    return integer.is_infinite ? integer.size * (double)INFINITY : mpz_get_d(VIEW(integer));
}

int integer_compare(struct integer one, struct integer other)
{
    if (one.is_infinite || other.is_infinite)
        return one.is_infinite * one.size - other.is_infinite * other.size;
    return mpz_cmp(VIEW(one), VIEW(other));
}

int integer_compare_to(struct integer integer, double number)
{
    return integer.is_infinite ? integer_compare(integer, integer_of(number))
                               : mpz_cmp_d(VIEW(integer), number);
}

struct integer integer_min(struct integer one, struct integer other)
{
    return integer_compare(one, other) <= 0 ? one : other;
}

struct integer integer_max(struct integer one, struct integer other)
{
    return integer_compare(one, other) >= 0 ? one : other;
}

struct integer integer_negate(struct integer integer)
{
    integer.size = -integer.size;
    return integer;
}

struct integer integer_add(struct integer one, struct integer other)
{
    if (one.is_infinite || other.is_infinite)
        return one.is_infinite ? one : other;
    return compute(mpz_add, one, other);
}

struct integer integer_subtract(struct integer one, struct integer other)
{
    return integer_add(one, integer_negate(other));
}

struct integer integer_multiply(struct integer one, struct integer other)
{
    int sign = sign_of(one) * sign_of(other);

    if (one.is_infinite || other.is_infinite)
        return sign ? infinity(sign) : integer_of(0);
    return compute(mpz_mul, one, other);
}

struct integer integer_divide(struct integer dividend, struct integer divisor)
{
    if (dividend.is_infinite)
        return infinity(sign_of(dividend) * sign_of(divisor));
    return divisor.is_infinite ? integer_of(0) : compute(mpz_tdiv_q, dividend, divisor);
}

struct integer integer_power(struct integer base, struct integer exponent)
{
    /* Past this, only whether the exponent is odd can change the result. */
    const unsigned long enough = INTEGER_BITS + (exponent.limbs[0] & 1);
    unsigned long times =
        integer_compare_to(exponent, INTEGER_BITS) > 0 ? enough : mpz_get_ui(VIEW(exponent));
    mpz_t result;

    if (base.is_infinite)
        return times ? infinity(times % 2 ? base.size : 1) : integer_of(1);
    mpz_init(result);
    mpz_pow_ui(result, VIEW(base), times);
    return take(result);
}

struct integer integer_shift_left(struct integer integer, struct integer bits)
{
    return integer_multiply(integer, integer_power(integer_of(2), bits));
}

struct integer integer_operate(enum op op, struct integer left, struct integer right)
{
    static void (*const plain[])(mpz_ptr, mpz_srcptr, mpz_srcptr) = {
        [OP_ADD] = mpz_add,    [OP_SUB] = mpz_sub,     [OP_MUL] = mpz_mul,
        [OP_DIV] = mpz_tdiv_q, [OP_MOD] = mpz_tdiv_r,  [OP_BIT_AND] = mpz_and,
        [OP_BIT_OR] = mpz_ior, [OP_BIT_XOR] = mpz_xor,
    };

    if (left.is_infinite || right.is_infinite || ((op == OP_DIV || op == OP_MOD) && !right.size))
        return infinity(1);
    if (op == OP_EXP)
        return integer_power(left, right);
    if (op == OP_SHL)
        return integer_shift_left(left, right);
    if (op == OP_SHR)
        return integer_divide(left, integer_shift_left(integer_of(1), right));
    return op < G_N_ELEMENTS(plain) && plain[op] ? compute(plain[op], left, right) : infinity(1);
}

struct integer integer_least(const char *type)
{
    return integer_of(type_is_signed(type) ? -ldexp(1, type_bits(type) - 1) : 0);
}

struct integer integer_greatest(const char *type)
{
    return integer_subtract(integer_of(ldexp(1, type_bits(type) - type_is_signed(type))),
                            integer_of(1));
}
