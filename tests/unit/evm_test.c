/* Words agree with GMP's integers, and the ABI with the examples in its specification. */
#include "evm/abi.h"
#include "execution/proposal/literal.h"

#include "testing.h"

#include <gmp.h>
#include <string.h>

enum { ROUNDS = 5000 };

/* Of any width, and often with a limb that carries. */
static Word random_word(GRand *random)
{
    Word word;

    for (size_t i = 0; i < G_N_ELEMENTS(word.limb); i++)
        word.limb[i] = g_rand_int_range(random, 0, 4)
                           ? (uint64_t)g_rand_int(random) << 32 | g_rand_int(random)
                           : (uint64_t)g_rand_int_range(random, -1, 1);
    return word_truncate(word, (unsigned)g_rand_int_range(random, 0, WORD_BITS + 1));
}

static void set_integer(mpz_t integer, Word word)
{
    mpz_import(integer, G_N_ELEMENTS(word.limb), -1, sizeof *word.limb, 0, 0, word.limb);
}

static void assert_word(Word word, mpz_t expected)
{
    char digits[2 * WORD_BYTES + 1];
    g_autofree char *hex = word_hex(word, WORD_BYTES);

    mpz_fdiv_r_2exp(expected, expected, WORD_BITS);
    gmp_snprintf(digits, sizeof digits, "%064Zx", expected);
    assert_string_equal(hex, digits);
}

static void arithmetic_wraps_as_the_evms_does(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    mpz_t x, y, z, result;

    mpz_inits(x, y, z, result, NULL);
    for (int round = 0; round < ROUNDS; round++) {
        Word a = random_word(random), b = random_word(random), c = random_word(random);
        unsigned bits = (unsigned)g_rand_int_range(random, 0, WORD_BITS + 1);

        set_integer(x, a);
        set_integer(y, b);
        set_integer(z, c);
        assert_int_equal(word_less(a, b), mpz_cmp(x, y) < 0);
        assert_int_equal(word_equal(a, b), mpz_cmp(x, y) == 0);
        assert_int_equal(word_width(a), mpz_sgn(x) ? mpz_sizeinbase(x, 2) : 0);
        assert_true(word_to_double(a) == mpz_get_d(x));
        mpz_add(result, x, y);
        assert_word(word_add(a, b), result);
        mpz_sub(result, x, y);
        assert_word(word_subtract(a, b), result);
        mpz_mul(result, x, y);
        assert_word(word_multiply(a, b), result);
        mpz_fdiv_r_2exp(result, x, bits);
        assert_word(word_truncate(a, bits), result);
        mpz_ui_pow_ui(result, 10, bits % 78);
        mpz_mul_ui(result, result, a.limb[0]);
        assert_word(word_units(a.limb[0], bits % 78), result);
        if (word_is_zero(c)) {
            assert_true(word_is_zero(word_divide(a, c)) && word_is_zero(word_scale(a, b, c)));
            continue;
        }
        mpz_fdiv_q(result, x, z);
        assert_word(word_divide(a, c), result);
        mpz_mul(result, x, y);
        mpz_fdiv_q(result, result, z);
        assert_word(word_scale(a, b, c), result);
    }
    mpz_clears(x, y, z, result, NULL);
}

static void a_word_survives_bytes_and_text(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);

    for (int round = 0; round < ROUNDS / 10; round++) {
        Word word = random_word(random), back;
        unsigned decimals = (unsigned)g_rand_int_range(random, 0, 78);
        g_autofree char *digits = word_decimal(word, decimals);
        g_autofree char *text = g_strdup_printf("%se%u", digits, decimals);
        g_autoptr(cJSON) literal = cJSON_CreateString(text);
        uint8_t bytes[WORD_BYTES];

        word_write(word, bytes);
        assert_int_equal(bytes[WORD_BYTES - 1], word.limb[0] & 0xff);
        assert_true(word_equal(word_read(bytes), word));
        assert_true(literal_number(literal, &back));
        assert_true(word_equal(back, word));
    }
}

static void decimals_have_no_needless_digit(void **state G_GNUC_UNUSED)
{
    static const struct {
        uint64_t number;
        unsigned decimals;
        const char *text;
    } cases[] = {{0, 0, "0"},   {0, 18, "0"},    {100, 0, "100"},
                 {100, 2, "1"}, {5, 3, "0.005"}, {1500000000000000000, 18, "1.5"}};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = word_decimal(word_of(cases[i].number), cases[i].decimals);

        assert_string_equal(text, cases[i].text);
    }
}

static cJSON *parse(const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');

    return json_parse(json, strlen(json), NULL);
}

/* The tuple of types that spaces separate. */
static struct abi_type *tuple_of(struct arena *arena, const char *types)
{
    g_auto(GStrv) each = g_strsplit(types, " ", 0);
    g_autoptr(cJSON) parameters = cJSON_CreateArray();

    for (char **type = each; *type; type++) {
        cJSON *parameter = parse("{'components':[{'type':'uint8'},{'type':'string'}]}");

        json_set_string(parameter, "type", *type);
        cJSON_AddItemToArray(parameters, parameter);
    }
    return abi_tuple(arena, parameters);
}

static bool knows_alice(const void *context G_GNUC_UNUSED, const char *name, Word *address)
{
    *address = word_of(0xa11ce);
    return g_str_equal(name, "alice");
}

/* Its words in hex, where "<" stands for the zeros that end one. NULL if it is refused. */
static char *encoding_of(const char *types, const char *values)
{
    struct arena *arena = arena_new();
    g_autoptr(cJSON) literal = parse(values);
    g_autoptr(GByteArray) out = g_byte_array_new();
    bool fits = literal_encode(out, tuple_of(arena, types), literal, knows_alice, NULL);
    GString *text = g_string_new(NULL);

    for (guint at = 0; at < out->len; at += WORD_BYTES) {
        g_autofree char *hex = word_hex(word_read(out->data + at), WORD_BYTES);
        char *padding = *hex == '0' ? NULL : strstr(hex, "00000000");

        if (padding)
            g_stpcpy(padding, "<");
        g_string_append_printf(text, "%s%s", at ? " " : "", hex + MIN(strspn(hex, "0"), 63));
    }
    arena_free(arena);
    return g_string_free(text, !fits);
}

static void values_are_encoded_as_the_specification_says(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][3] = {
        {"uint32 bool", "[69,true]", "45 1"},
        {"bytes3[2]", "[['abc','0x646566']]", "616263< 646566<"},
        {"bytes bool uint256[]", "['dave',true,[1,2,3]]", "60 1 a0 4 64617665< 3 1 2 3"},
        {"uint256[][] string[]", "[[[1,2],[3]],['one','two','three']]",
         "40 140 2 40 a0 2 1 2 1 3 3 60 a0 e0 3 6f6e65< 3 74776f< 5 7468726565<"},
        {"tuple[1] bytes", "[[[7,'']],'0x']", "40 c0 20 7 40 0 0"},
        {"address address bool", "['alice','0','false']", "a11ce 0 0"},
        {"uint8 int8 uint64 uint64", "['max','max','1.5 gwei',1e18]",
         "ff 7f 59682f00 de0b6b3a7640000"},
        {"int8", "['-128']", "ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff80"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *words = encoding_of(cases[i][0], cases[i][1]);

        assert_string_equal(words ? words : cases[i][1], cases[i][2]);
    }
    assert_int_equal(abi_selector_of("transfer(address,uint256)"), 0xa9059cbb);
    assert_int_equal(abi_selector_in((struct bytes){(const uint8_t *)"abc", 3}), 0);
}

static void a_literal_of_another_type_is_refused(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        {"uint8", "[256]"},    {"uint8", "['-1']"},     {"int8", "[128]"},
        {"int8", "[-129]"},    {"uint256", "['1e78']"}, {"uint256", "['1 + 1']"},
        {"uint256", "[null]"}, {"uint256", "[[1]]"},    {"uint256", "[]"},
        {"uint256", "[1,2]"},  {"uint256", "{'a':1}"},  {"address", "['eve']"},
        {"bool", "[2]"},       {"bytes1", "['ab']"},    {"string", "[1]"},
        {"uint8[2]", "[[1]]"}, {"uint8[]", "[1]"},      {"tuple", "[[1]]"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *words = encoding_of(cases[i][0], cases[i][1]);

        if (words)
            fail_msg("%s was taken for %s", cases[i][1], cases[i][0]);
    }
}

static void a_type_that_cannot_be_made_up_is_refused(void **state G_GNUC_UNUSED)
{
    static const char *const types[] = {"function",         "fixed128x18",
                                        "uint8[1025]",      "uint8[32][33]",
                                        "uint8[1024] bool", "uint8[99999999999999999999]",
                                        "bytes[32][33]",    "uint8[][][][][][][][][][][]"};
    struct arena *arena = arena_new();

    for (size_t i = 0; i < G_N_ELEMENTS(types); i++)
        assert_null(tuple_of(arena, types[i]));
    assert_string_equal(tuple_of(arena, "tuple[2][] uint8[1016]")->spelling,
                        "((uint8,string)[2][],uint8[1016])");
    arena_free(arena);
}

/* Makes up values, and notes the bytes of each. */
struct recorder {
    GRand *random;
    GByteArray *given;
};

static Word give_word(void *context, const struct abi_type *type)
{
    struct recorder *recorder = context;
    Word word = random_word(recorder->random), fitted = abi_fit(type, word);
    uint8_t bytes[WORD_BYTES];

    assert_true(word_equal(abi_fit(type, fitted), fitted));
    word_write(fitted, bytes);
    g_byte_array_append(recorder->given, bytes, sizeof bytes);
    return word;
}

static unsigned give_length(void *context, const struct abi_type *array G_GNUC_UNUSED)
{
    return (unsigned)g_rand_int_range(((struct recorder *)context)->random, 0, 3);
}

static void give_bytes(void *context, const struct abi_type *type G_GNUC_UNUSED,
                       GByteArray *content)
{
    struct recorder *recorder = context;

    for (int left = g_rand_int_range(recorder->random, 0, 70); left > 0; left--) {
        uint8_t byte = (uint8_t)g_rand_int(recorder->random);

        g_byte_array_append(content, &byte, 1);
        g_byte_array_append(recorder->given, &byte, 1);
    }
}

static char *random_types(GRand *random)
{
    static const char *const bases[] = {"uint256", "uint8", "int24",  "address", "bool",
                                        "bytes4",  "bytes", "string", "tuple"};
    static const char *const brackets[] = {"", "", "[]", "[2]"};
    GString *types = g_string_new(NULL);

    for (int left = g_rand_int_range(random, 1, 5); left > 0; left--) {
        g_string_append(types, bases[g_rand_int(random) % G_N_ELEMENTS(bases)]);
        for (int depth = 0; depth < 2; depth++)
            g_string_append(types, brackets[g_rand_int(random) % G_N_ELEMENTS(brackets)]);
        g_string_append(types, left > 1 ? " " : "");
    }
    return g_string_free(types, false);
}

static void what_is_encoded_is_read_back(void **state G_GNUC_UNUSED)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    struct arena *arena = arena_new();

    for (int round = 0; round < ROUNDS / 5; round++) {
        g_autofree char *types = random_types(random);
        const struct abi_type *tuple = tuple_of(arena, types);
        g_autoptr(GByteArray) out = g_byte_array_new(), given = g_byte_array_new(),
                              read = g_byte_array_new();
        struct abi_value leaves[32];

        abi_encode(out, tuple,
                   &(struct abi_source){give_word, give_length, give_bytes,
                                        &(struct recorder){random, given}});
        assert_int_equal(out->len % WORD_BYTES, 0);

        unsigned count =
            abi_leaves((struct abi_value){tuple, out->data}, leaves, G_N_ELEMENTS(leaves));
        for (unsigned i = 0; i < count; i++) {
            struct bytes bytes = leaves[i].type->is_dynamic
                                     ? abi_content(leaves[i])
                                     : (struct bytes){leaves[i].at, WORD_BYTES};

            g_byte_array_append(read, bytes.data, (guint)bytes.size);
        }
        assert_int_equal(read->len, given->len);
        assert_memory_equal(read->data, given->data, given->len);
    }
    arena_free(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_wraps_as_the_evms_does),
        cmocka_unit_test(a_word_survives_bytes_and_text),
        cmocka_unit_test(decimals_have_no_needless_digit),
        cmocka_unit_test(values_are_encoded_as_the_specification_says),
        cmocka_unit_test(a_literal_of_another_type_is_refused),
        cmocka_unit_test(a_type_that_cannot_be_made_up_is_refused),
        cmocka_unit_test(what_is_encoded_is_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
