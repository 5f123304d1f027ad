#include "solidity/config/toml.h"

#include "solidity/token.h"

#include <string.h>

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
static char *read_scalar(const char **at, const char *stops)
{
    skip_blanks(at);
    if (**at == '"' || **at == '\'')
        return read_string(at);
    size_t length = strcspn(*at, stops);
    return length ? take_until(at, *at + length, 0) : NULL;
}

static bool skip_mark(const char **at, char mark)
{
    skip_blanks(at);
    bool is_there = **at == mark;
    *at += is_there;
    return is_there;
}

/* Of a."b".c, gives c, and moves `table` down to b, which in an array of tables is the last. */
static char *read_key(const char **at, cJSON **table, int *depth)
{
    char *key = read_scalar(at, "." BARE_STOPS);
    while (key && skip_mark(at, '.')) {
        cJSON *member = json_get(*table, key);
        if (++*depth > TREE_DEPTH_LIMIT)
            *table = NULL;
        else if (cJSON_IsArray(member) && member->child)
            *table = member->child->prev;
        else
            *table = tree_branch(*table, key);
        g_free(key);
        key = read_scalar(at, "." BARE_STOPS);
    }
    return key;
}

static void read_pair(const char **at, cJSON *table, int depth);

/* NULL if there is none. */
static cJSON *read_value(const char **at, int depth)
{
    g_autofree char *scalar = read_scalar(at, BARE_STOPS);
    if (scalar)
        return cJSON_CreateString(scalar);
    if ((**at != '[' && **at != '{') || depth > TREE_DEPTH_LIMIT)
        return NULL;

    bool is_array = *(*at)++ == '[';
    cJSON *value = is_array ? cJSON_CreateArray() : cJSON_CreateObject();
    while (skip_blanks_and_comments(at), **at && !skip_mark(at, is_array ? ']' : '}')) {
        const char *start = *at;
        if (is_array)
            cJSON_AddItemToArray(value, read_value(at, depth + 1));
        else
            read_pair(at, value, depth + 1);
        *at += *at == start; /* a comma, or a mark that is out of place */
    }
    return value;
}

static void read_pair(const char **at, cJSON *table, int depth)
{
    g_autofree char *key = read_key(at, &table, &depth);
    if (key && skip_mark(at, '='))
        tree_put(table, key, read_value(at, depth));
}

/* The table that [name] or [[name]] opens. The first bracket has been read. */
static cJSON *read_heading(const char **at, cJSON *table)
{
    int depth = 0;
    bool is_element = skip_mark(at, '[');
    g_autofree char *key = read_key(at, &table, &depth);
    if (!key || !is_element)
        return key ? tree_branch(table, key) : NULL;

    cJSON *array = json_get(table, key);
    if (!cJSON_IsArray(array) && !(array = tree_put(table, key, cJSON_CreateArray())))
        return NULL;
    cJSON *element = cJSON_CreateObject();
    cJSON_AddItemToArray(array, element);
    return element;
}

cJSON *toml_parse(const char *text)
{
    cJSON *top = cJSON_CreateObject(), *table = top;
    for (const char *at = text; skip_blanks_and_comments(&at), *at; at = strchrnul(at, '\n')) {
        if (skip_mark(&at, '['))
            table = read_heading(&at, top);
        else
            read_pair(&at, table, 0);
    }
    return top;
}
