/* JavaScript has the comments and strings of Solidity, which is all that this needs. */
#include "solidity/script.h"

#include "solidity/token.h"

#include <string.h>

#define LONGEST_KEY 256

static void literal_free(void *data)
{
    struct literal *literal = data;
    g_free(literal->key);
    g_free(literal->value);
    g_free(literal);
}

static void add_part(GString *key, struct token token)
{
    g_autofree char *part =
        token.kind == TOKEN_STRING ? token_string_value(token) : token_text(token);
    g_string_append_printf(key, ".%s", part);
}

/* The scanner is just past the ':' or '='. */
static void add_values(GPtrArray *literals, const GString *key, struct scanner rest)
{
    bool is_array = scan_if(&rest, "[");
    do {
        struct token token = scan_code(&rest);
        if (token.kind != TOKEN_STRING || key->len > LONGEST_KEY)
            return;
        struct literal literal = {g_strdup(key->str), token_string_value(token)};
        g_ptr_array_add(literals, g_memdup2(&literal, sizeof literal));
    } while (is_array && scan_if(&rest, ","));
}

GPtrArray *script_literals(const char *text)
{
    GPtrArray *literals = g_ptr_array_new_with_free_func(literal_free);
    g_autoptr(GString) key = g_string_new("");
    g_autoptr(GArray) outer = g_array_new(false, false, sizeof(gsize));
    gsize object = 0; /* the length of the part of the key that names the open objects */

    struct scanner scanner = scanner_on(text, strlen(text));
    for (struct token token; (token = scan_code(&scanner)).kind != TOKEN_END;) {
        if (token_is(token, "{")) {
            g_array_append_val(outer, object);
            object = key->len;
        } else if (token_is(token, "}") && outer->len) {
            object = g_array_index(outer, gsize, outer->len - 1);
            g_array_set_size(outer, outer->len - 1);
            g_string_truncate(key, object);
        } else if (scan_if(&scanner, ".")) {
            add_part(key, token);
        } else if (scan_if(&scanner, ":") || scan_if(&scanner, "=")) {
            add_part(key, token);
            add_values(literals, key, scanner);
        } else {
            g_string_truncate(key, object);
        }
    }
    return literals;
}
