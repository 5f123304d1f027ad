#include "solidity/toml.h"

#include "solidity/path.h"
#include "solidity/token.h"

#include <string.h>

#define KEY_LIMIT 256
#define BARE_STOPS " \t\r\n#,=[]{}\"'"

static void skip_blanks(const char **at)
{
    *at += strspn(*at, " \t");
}

static void skip_blanks_and_comments(const char **at)
{
    while (*(*at += strspn(*at, " \t\r\n")) == '#')
        *at = strchrnul(*at, '\n');
}

static char *take_until(const char **at, const char *stop, size_t mark_length)
{
    char *text = g_strndup(*at, stop - *at);
    *at = stop + strnlen(stop, mark_length);
    return text;
}

/* A basic string has the escapes of a Solidity string. */
static char *read_string(const char **at)
{
    const char *start = *at;
    if (g_str_has_prefix(start, "\"\"\"") || g_str_has_prefix(start, "'''")) {
        const char *stop = strstr(*at += 3, *start == '"' ? "\"\"\"" : "'''");
        return take_until(at, stop ? stop : strchr(*at, '\0'), 3);
    }
    if (*(*at)++ == '\'')
        return take_until(at, *at + strcspn(*at, "'\n"), 1);
    while (**at && **at != '"' && **at != '\n')
        *at += **at == '\\' && (*at)[1] ? 2 : 1;
    *at += **at == '"';
    return token_string_value((struct token){TOKEN_STRING, start, *at - start});
}

/* NULL, without moving, at a mark such as `]`. */
static char *read_scalar(const char **at)
{
    if (**at == '"' || **at == '\'')
        return read_string(at);
    size_t length = strcspn(*at, BARE_STOPS);
    return length ? take_until(at, *at + length, 0) : NULL;
}

/* Dots are bare characters, so a."b".c is three scalars to join. */
static void append_key(GString *key, const char **at)
{
    for (char *part; skip_blanks(at), (part = read_scalar(at)); g_free(part))
        g_string_append(key, part);
    g_string_truncate(key, KEY_LIMIT);
}

/* Keeps the scalars of an array, but none from an inline table. */
static GPtrArray *read_value(const char **at)
{
    GPtrArray *values = paths_new();
    int arrays = 0, tables = 0;
    skip_blanks(at);
    do {
        if (arrays + tables > 0)
            skip_blanks_and_comments(at);
        char *scalar = read_scalar(at);
        if (scalar && tables == 0) {
            g_ptr_array_add(values, scalar);
        } else if (scalar) {
            g_free(scalar);
        } else if (**at) {
            char mark = *(*at)++;
            arrays += (mark == '[') - (mark == ']');
            tables += (mark == '{') - (mark == '}');
        }
    } while (**at && arrays + tables > 0);
    return values;
}

GHashTable *toml_parse(const char *text)
{
    GHashTable *values =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GString) key = g_string_new(NULL);
    size_t table_length = 0;

    for (const char *at = text; skip_blanks_and_comments(&at), *at; at = strchrnul(at, '\n')) {
        bool is_heading = *at == '[';
        at += strspn(at, "[");
        append_key(g_string_truncate(key, is_heading ? 0 : table_length), &at);
        if (is_heading) {
            table_length = g_string_append_c(key, '.')->len;
        } else if (*at == '=') {
            at++;
            g_hash_table_insert(values, g_strdup(key->str), read_value(&at));
        }
    }
    return values;
}
