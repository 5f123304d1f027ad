#include "evm/abi.h"

#include "sys/keccak.h"
#include "sys/list.h"

#include <stdlib.h>
#include <string.h>

enum { WORD_LIMIT = 1024, USUAL_LENGTH = 2 };

static const struct elementary {
    const char *prefix;
    enum abi_kind kind;
    unsigned bits, bits_per_digit;
} ELEMENTARY[] = {
    {"uint", ABI_UINT, 0, 1},
    {"int", ABI_INT, 0, 1},
    {"address", ABI_ADDRESS, ADDRESS_BITS},
    {"bool", ABI_BOOL, 1},
    {"bytes", ABI_FIXED_BYTES, 0, 8},
    {"string", ABI_STRING},
};

static struct abi_type *elementary_type(struct arena *arena, const char *spelling)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ELEMENTARY); i++) {
        const struct elementary *known = &ELEMENTARY[i];

        if (!g_str_has_prefix(spelling, known->prefix))
            continue;
        unsigned size = (unsigned)strtoul(spelling + strlen(known->prefix), NULL, 10);
        struct abi_type *type = arena_alloc(arena, sizeof *type);

        type->bits = known->bits + size * known->bits_per_digit;
        type->kind = known->kind == ABI_FIXED_BYTES && !size ? ABI_BYTES : known->kind;
        type->is_dynamic = !type->bits;
        type->spelling = arena_printf(arena, "%s", spelling);
        type->words = type->leaves = 1;
        return type;
    }
    return NULL;
}

static struct abi_type *array_type(struct arena *arena, const struct abi_type *element,
                                   const char *brackets)
{
    guint64 length = g_ascii_strtoull(brackets + 1, NULL, 10);

    if (!element || length > WORD_LIMIT)
        return NULL;

    size_t leaves = (length ? length : USUAL_LENGTH) * element->leaves;
    if (leaves > WORD_LIMIT)
        return NULL;

    struct abi_type *type = arena_alloc(arena, sizeof *type);
    *type = (struct abi_type){ABI_ARRAY, .length = (unsigned)length, .element = element,
                              .leaves = leaves};
    type->spelling = arena_printf(arena, "%s%s", element->spelling, brackets);
    type->is_dynamic = !length || element->is_dynamic;
    type->words = type->is_dynamic ? 1 : length * element->words;
    return type;
}

static char *without_last_brackets(const char *type)
{
    const char *brackets = strrchr(type, '[');

    return brackets ? g_strndup(type, (size_t)(brackets - type)) : g_strdup(type);
}

static struct abi_type *type_of(struct arena *arena, const cJSON *parameter, const char *spelling,
                                const char *declared)
{
    const char *brackets = strrchr(spelling, '[');
    struct abi_type *type;

    if (brackets) {
        g_autofree char *element = without_last_brackets(spelling);
        g_autofree char *declared_element = without_last_brackets(declared);

        type = array_type(arena, type_of(arena, parameter, element, declared_element), brackets);
    } else if (g_str_equal(spelling, "tuple")) {
        type = abi_tuple(arena, json_get(parameter, "components"));
    } else {
        type = elementary_type(arena, spelling);
    }
    if (type) {
        type->name = arena_printf(arena, "%s", json_text(parameter, "name"));
        type->declared = arena_printf(arena, "%s", declared);
    }
    return type;
}

struct abi_type *abi_tuple(struct arena *arena, const cJSON *parameters)
{
    struct abi_type *tuple = arena_alloc(arena, sizeof *tuple);
    g_autoptr(GString) spelling = g_string_new(NULL);
    const cJSON *parameter = NULL;

    *tuple = (struct abi_type){ABI_TUPLE, "", .declared = "", .members = arena_list(arena)};
    cJSON_ArrayForEach (parameter, parameters) {
        const char *type = json_text(parameter, "type");
        const char *declared = json_string(parameter, "internalType");
        struct abi_type *member = type_of(arena, parameter, type, declared ? declared : type);

        if (!member || (tuple->leaves += member->leaves) > WORD_LIMIT)
            return NULL;
        tuple->words += member->words;
        g_string_append_printf(spelling, "%s%s", spelling->len ? "," : "", member->spelling);
        tuple->is_dynamic |= member->is_dynamic;
        g_ptr_array_add(tuple->members, member);
    }
    tuple->spelling = arena_printf(arena, "(%s)", spelling->str);
    tuple->words = tuple->is_dynamic ? 1 : tuple->words;
    return tuple;
}

static const struct abi_type *part_type(const struct abi_type *type, unsigned index)
{
    return type->kind == ABI_ARRAY ? type->element : type->members->pdata[index];
}

/* Where a part's head lies, in bytes from the first. */
static size_t head_offset(const struct abi_type *type, unsigned index)
{
    size_t words = 0;

    for (unsigned i = 0; i < index; i++)
        words += part_type(type, i)->words;
    return words * WORD_BYTES;
}

static void append_word(GByteArray *out, Word word)
{
    g_byte_array_set_size(out, out->len + WORD_BYTES);
    word_write(word, out->data + out->len - WORD_BYTES);
}

/* Each part is encoded at the end, and one that is static then moves into its head. */
static void encode_parts(GByteArray *out, const struct abi_type *type, unsigned count,
                         const struct abi_source *source)
{
    guint start = out->len, head = start;

    g_byte_array_set_size(out, start + (guint)head_offset(type, count));
    for (unsigned i = 0; i < count; i++) {
        const struct abi_type *part = part_type(type, i);
        guint tail = out->len;

        abi_encode(out, part, source);
        if (part->is_dynamic) {
            word_write(word_of(tail - start), out->data + head);
        } else {
            memcpy(out->data + head, out->data + tail, out->len - tail);
            g_byte_array_set_size(out, tail);
        }
        head += part->words * WORD_BYTES;
    }
}

static void encode_content(GByteArray *out, const struct abi_type *type,
                           const struct abi_source *source)
{
    static const uint8_t padding[WORD_BYTES];
    guint start = out->len + WORD_BYTES;

    append_word(out, WORD_ZERO);
    source->bytes(source->context, type, out);

    guint size = out->len - start;
    word_write(word_of(size), out->data + start - WORD_BYTES);
    g_byte_array_append(out, padding, -size % WORD_BYTES);
}

void abi_encode(GByteArray *out, const struct abi_type *type, const struct abi_source *source)
{
    if (type->kind == ABI_TUPLE) {
        encode_parts(out, type, type->members->len, source);
    } else if (type->kind == ABI_ARRAY) {
        unsigned count = type->length ? type->length : source->length(source->context, type);

        if (!type->length)
            append_word(out, word_of(count));
        encode_parts(out, type, count, source);
    } else if (type->is_dynamic) {
        encode_content(out, type, source);
    } else {
        append_word(out, abi_fit(type, source->word(source->context, type)));
    }
}

Word abi_fit(const struct abi_type *type, Word word)
{
    if (type->kind == ABI_FIXED_BYTES)
        return word_subtract(word, word_truncate(word, WORD_BITS - type->bits));

    Word most = type->choices ? word_of(type->choices - 1)
                              : word_truncate(WORD_MAX, type->bits - (type->kind == ABI_INT));
    if (type->kind == ABI_INT && !word_less(word, word_subtract(WORD_MAX, most)))
        return word;
    return word_less(most, word) ? most : word;
}

unsigned abi_count(struct abi_value value)
{
    if (value.type->kind == ABI_TUPLE)
        return value.type->members->len;
    return value.type->length ? value.type->length : (unsigned)word_read(value.at).limb[0];
}

struct abi_value abi_part(struct abi_value value, unsigned index)
{
    bool has_count = value.type->kind == ABI_ARRAY && !value.type->length;
    const uint8_t *first = value.at + (has_count ? WORD_BYTES : 0);
    const uint8_t *head = first + head_offset(value.type, index);
    const struct abi_type *type = part_type(value.type, index);

    return (struct abi_value){type, type->is_dynamic ? first + word_read(head).limb[0] : head};
}

struct bytes abi_content(struct abi_value value)
{
    return (struct bytes){value.at + WORD_BYTES, abi_count(value)};
}

unsigned abi_leaves(struct abi_value value, struct abi_value *leaves, unsigned limit)
{
    unsigned found = 0;

    if (value.type->kind != ABI_TUPLE && value.type->kind != ABI_ARRAY) {
        *leaves = value;
        return 1;
    }
    for (unsigned i = 0, count = abi_count(value); i < count && found < limit; i++)
        found += abi_leaves(abi_part(value, i), leaves + found, limit - found);
    return found;
}

uint32_t abi_selector_of(const char *signature)
{
    uint8_t digest[KECCAK_BYTES];

    keccak256(signature, digest);
    return abi_selector_in((struct bytes){digest, sizeof digest});
}

uint32_t abi_selector_in(struct bytes data)
{
    uint32_t big = 0;

    if (data.size >= SELECTOR_BYTES)
        memcpy(&big, data.data, sizeof big);
    return GUINT32_FROM_BE(big);
}
