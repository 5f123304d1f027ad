/* The text is decoded one layer at a time. Each decoded byte remembers where it came from, so that
 * a key found in any layer is replaced in the original, and the rest stays as it was. */
#include "llm/http/redact.h"

#include <stdbool.h>

enum { MOST_LAYERS = 8, BEYOND_ASCII = 0x80 };

struct decoding {
    GString *text;
    guint *origin; /* for each byte, and for the end, its offset in the original */
};

static const struct numeric_escape {
    const char *prefix, *suffix;
    int base, fewest_digits, most_digits;
} numeric_escapes[] = {
    {"\\u{", "}", 16, 1, 6}, {"\\u", "", 16, 4, 4},  {"\\U", "", 16, 8, 8}, {"\\x", "", 16, 2, 2},
    {"\\", "", 8, 3, 3},     {"%u", "", 16, 4, 4},   {"%", "", 16, 2, 2},   {"=", "", 16, 2, 2},
    {"&#x", ";", 16, 1, 6},  {"&#X", ";", 16, 1, 6}, {"&#", ";", 10, 1, 7},
};

static const struct {
    const char *name;
    char byte;
} entities[] = {
    {"&amp;", '&'},    {"&lt;", '<'},    {"&gt;", '>'},     {"&quot;", '"'},   {"&apos;", '\''},
    {"&sol;", '/'},    {"&bsol;", '\\'}, {"&plus;", '+'},   {"&equals;", '='}, {"&lowbar;", '_'},
    {"&period;", '.'}, {"&colon;", ':'}, {"&percnt;", '%'}, {"&hyphen;", '-'}, {"&dash;", '-'},
};

/* Each reader gives the length of what it read at `at`, or 0, and stores the byte that is meant. */
static size_t read_numeric(const char *at, const struct numeric_escape *escape, char *byte)
{
    if (!g_str_has_prefix(at, escape->prefix))
        return 0;

    const char *digits = at + strlen(escape->prefix);
    guint value = 0;
    int count = 0;
    for (; count < escape->most_digits; count++) {
        int digit = g_ascii_xdigit_value(digits[count]);
        if (digit < 0 || digit >= escape->base)
            break;
        value = value * escape->base + digit;
    }
    if (count < escape->fewest_digits ||
        strncmp(digits + count, escape->suffix, strlen(escape->suffix)) != 0)
        return 0;
    *byte = (char)(value ? MIN(value, BEYOND_ASCII) : BEYOND_ASCII);
    return digits - at + count + strlen(escape->suffix);
}

static size_t read_character(const char *at, char *byte)
{
    *byte = *at;
    if (!*at || !strchr("\\%=&", *at))
        return 1;

    for (size_t i = 0, length; i < G_N_ELEMENTS(numeric_escapes); i++)
        if ((length = read_numeric(at, &numeric_escapes[i], byte)))
            return length;
    for (size_t i = 0; i < G_N_ELEMENTS(entities); i++) {
        if (strncmp(at, entities[i].name, strlen(entities[i].name)) == 0) {
            *byte = entities[i].byte;
            return strlen(entities[i].name);
        }
    }
    if (*at != '\\' || !g_ascii_ispunct(at[1]))
        return 1;
    *byte = at[1];
    return 2;
}

static struct decoding decoding_of(const char *text, size_t length)
{
    struct decoding decoding = {g_string_new_len(text, (gssize)length), g_new0(guint, length + 1)};

    for (size_t i = 0; i <= length; i++)
        decoding.origin[i] = i;
    return decoding;
}

static void decoding_clear(struct decoding *decoding)
{
    g_string_free(decoding->text, true);
    g_free(decoding->origin);
}

/* False if there was no escape left. */
static bool decode_layer(struct decoding *decoding)
{
    GString *text = decoding->text;
    size_t from = 0, to = 0;

    for (; from < text->len; to++) {
        char byte;
        decoding->origin[to] = decoding->origin[from];
        from += read_character(text->str + from, &byte);
        text->str[to] = byte;
    }
    decoding->origin[to] = decoding->origin[from];
    g_string_truncate(text, to);
    return to < from;
}

/* Marks the bytes of the original that spell the key in this layer. */
static void mark(const struct decoding *decoding, const char *key, char *secret)
{
    const char *text = decoding->text->str, *end = text + decoding->text->len;
    size_t length = strlen(key);

    for (const char *at = text; (at = memmem(at, end - at, key, length)); at += length) {
        const guint *origin = decoding->origin + (at - text);
        memset(secret + origin[0], true, origin[length] - origin[0]);
    }
}

void redact_key(GString *text, const char *key)
{
    struct decoding decoding = decoding_of(text->str, text->len);
    g_autofree char *secret = g_malloc0(text->len + 1);
    int layers = 0;

    /* A key may itself look as if it held an escape, which is then decoded with the real ones. */
    struct decoding decoded_key = decoding_of(key, strlen(key));
    while (decode_layer(&decoded_key))
        continue;
    do {
        mark(&decoding, key, secret);
        mark(&decoding, decoded_key.text->str, secret);
    } while (layers++ < MOST_LAYERS && decode_layer(&decoding));
    decoding_clear(&decoded_key);
    decoding_clear(&decoding);

    g_autoptr(GString) original = g_string_new_len(text->str, (gssize)text->len);
    g_string_truncate(text, 0);
    for (size_t i = 0; i < original->len; i++) {
        if (!secret[i])
            g_string_append_c(text, original->str[i]);
        else if (i == 0 || !secret[i - 1])
            g_string_append(text, "[key]");
    }
}
