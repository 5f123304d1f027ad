#include "execution/proposal/literal.h"

#include <gmp.h>
#include <string.h>

enum { MOST_VALUES = 256, MOST_BYTES = 1024 };

#define DECIMAL "^(-?[0-9]{1,78})(?:\\.([0-9]{1,78}))?(?:e\\+?([0-9]{1,2}))? ?(ether|gwei|wei)?\\z"

static bool is_like(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

static bool read_decimal(const char *text, mpz_t number)
{
    g_autoptr(GRegex) regex = g_regex_new(DECIMAL, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(regex, text, 0, &match))
        return false;

    g_autofree char *digits = g_match_info_expand_references(match, "\\1\\2", NULL),
                    *fraction = g_match_info_expand_references(match, "\\2", NULL),
                    *exponent = g_match_info_expand_references(match, "\\3", NULL);
    unsigned unit = g_str_has_suffix(text, "ether") ? 18 : g_str_has_suffix(text, "gwei") ? 9 : 0;
    mpz_t power;

    mpz_init(power);
    mpz_set_str(number, digits, 10);
    mpz_ui_pow_ui(power, 10, g_ascii_strtoull(exponent, NULL, 10) + unit);
    mpz_mul(number, number, power);
    mpz_ui_pow_ui(power, 10, strlen(fraction));
    mpz_tdiv_q(number, number, power);
    mpz_clear(power);
    return true;
}

bool literal_number(const cJSON *literal, Word *word)
{
    g_autofree char *printed = cJSON_IsString(literal) ? NULL : json_print(literal);
    const char *text = printed ? printed : literal->valuestring;
    mpz_t number;

    mpz_init(number);

    bool is_read = is_like("^0x[0-9a-fA-F]{1,64}\\z", text) ? mpz_set_str(number, text, 0) == 0
                                                            : read_decimal(text, number);
    bool fits = is_read && mpz_sizeinbase(number, 2) <= WORD_BITS;

    *word = WORD_ZERO;
    mpz_fdiv_r_2exp(number, number, WORD_BITS);
    mpz_export(word->limb, NULL, -1, sizeof *word->limb, 0, 0, number);
    mpz_clear(number);
    return fits;
}

struct reader {
    GQueue pending; /* of cJSON: a dynamic list or a leaf, in the order in which they are encoded */
    address_book *look_up;
    const void *context;
    bool has_failed;
};

static bool queue_values(GQueue *pending, const struct abi_type *type, const cJSON *literal)
{
    bool is_tuple = type->kind == ABI_TUPLE, is_list = is_tuple || type->kind == ABI_ARRAY;
    unsigned count = is_tuple ? type->members->len : type->length, index = 0;
    const cJSON *item;

    if (!is_tuple && !count)
        g_queue_push_tail(pending, (cJSON *)literal);
    if (!is_list)
        return pending->length <= MOST_VALUES;
    if (!cJSON_IsArray(literal) ||
        ((is_tuple || count) && (unsigned)cJSON_GetArraySize(literal) != count))
        return false;
    cJSON_ArrayForEach (item, literal)
        if (!queue_values(pending, is_tuple ? type->members->pdata[index++] : type->element, item))
            return false;
    return pending->length <= MOST_VALUES;
}

static unsigned next_length(void *context, const struct abi_type *array G_GNUC_UNUSED)
{
    return (unsigned)cJSON_GetArraySize(g_queue_pop_head(&((struct reader *)context)->pending));
}

static void next_bytes(void *context, const struct abi_type *type, GByteArray *content)
{
    struct reader *reader = context;
    const char *text = cJSON_GetStringValue(g_queue_pop_head(&reader->pending));

    if (!text || strlen(text) > MOST_BYTES)
        reader->has_failed = true;
    else if (type->kind == ABI_STRING || !is_like("^0x([0-9a-fA-F]{2})*\\z", text))
        g_byte_array_append(content, (const uint8_t *)text, (guint)strlen(text));
    else
        for (text += strlen("0x"); *text; text += 2) {
            uint8_t byte = 16 * g_ascii_xdigit_value(text[0]) + g_ascii_xdigit_value(text[1]);

            g_byte_array_append(content, &byte, 1);
        }
}

static Word next_fixed_bytes(struct reader *reader, const struct abi_type *type)
{
    static const uint8_t padding[WORD_BYTES];
    g_autoptr(GByteArray) content = g_byte_array_sized_new(WORD_BYTES);

    next_bytes(reader, type, content);
    reader->has_failed |= content->len > type->bits / 8;
    return word_read(g_byte_array_append(content, padding, sizeof padding)->data);
}

static Word next_word(void *context, const struct abi_type *type)
{
    struct reader *reader = context;

    if (type->kind == ABI_FIXED_BYTES)
        return next_fixed_bytes(reader, type);

    const cJSON *literal = g_queue_pop_head(&reader->pending);
    const char *name = cJSON_IsString(literal) ? literal->valuestring : "";
    Word word = WORD_ZERO;

    if (type->kind == ABI_ADDRESS && reader->look_up(reader->context, name, &word))
        return word;
    if (type->kind == ABI_BOOL && (cJSON_IsBool(literal) || is_like("^(true|false)\\z", name)))
        return word_of(cJSON_IsTrue(literal) || *name == 't');
    if (g_str_equal(name, "max"))
        return word_truncate(WORD_MAX, type->bits - (type->kind == ABI_INT));
    reader->has_failed |= !literal_number(literal, &word) || !word_equal(word, abi_fit(type, word));
    return word;
}

bool literal_encode(GByteArray *out, const struct abi_type *type, const cJSON *literal,
                    address_book *look_up, const void *context)
{
    struct reader reader = {G_QUEUE_INIT, look_up, context};

    reader.has_failed = !queue_values(&reader.pending, type, literal);
    if (!reader.has_failed)
        abi_encode(out, type, &(struct abi_source){next_word, next_length, next_bytes, &reader});
    g_queue_clear(&reader.pending);
    return !reader.has_failed;
}
