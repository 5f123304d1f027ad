/* But for its templates, JavaScript has the comments and strings of Solidity. */
#include "solidity/config/script.h"

#include "solidity/token.h"

#include <string.h>

/* Constants that repeat each other would double in size with each line. */
#define COPIED_VALUE_LIMIT 100000
#define LONGEST_STRING 1024

struct parser {
    struct scanner scanner;
    GHashTable *constants; /* from a name to its value, which belongs to the result */
    size_t copied;
};

static char *text_of(struct token token)
{
    token.length = MIN(token.length, LONGEST_STRING);
    return token.kind == TOKEN_STRING ? token_string_value(token) : token_text(token);
}

static struct token peek(const struct parser *parser)
{
    struct scanner ahead = parser->scanner;
    return scan_code(&ahead);
}

static bool is_one_of(struct token token, const char *marks)
{
    return token.kind == TOKEN_SYMBOL && strchr(marks, *token.start);
}

static bool is_affordable(struct parser *parser, const cJSON *value, int depth)
{
    if (++parser->copied > COPIED_VALUE_LIMIT || depth > TREE_DEPTH_LIMIT)
        return false;
    for (const cJSON *part = value->child; part; part = part->next) {
        if (!is_affordable(parser, part, depth + 1))
            return false;
    }
    return true;
}

/* NAME, or NAME.member */
static cJSON *read_constant(struct parser *parser, struct token name, int depth)
{
    g_autofree char *text = text_of(name);
    const cJSON *value = g_hash_table_lookup(parser->constants, text);
    while (scan_if(&parser->scanner, ".")) {
        g_autofree char *member = text_of(scan_code(&parser->scanner));
        value = json_get(value, member);
    }
    bool is_known = value && !cJSON_IsNull(value) && is_affordable(parser, value, depth);
    return is_known ? cJSON_Duplicate(value, true) : NULL;
}

static cJSON *read_members(struct parser *parser, cJSON *container, int depth);

static cJSON *read_operand(struct parser *parser, int depth)
{
    struct token token = peek(parser);
    if (token.kind == TOKEN_SYMBOL && (!is_one_of(token, "{[") || depth > TREE_DEPTH_LIMIT))
        return NULL;
    scan_code(&parser->scanner);
    if (token.kind == TOKEN_WORD)
        return read_constant(parser, token, depth);
    if (token.kind == TOKEN_SYMBOL)
        return read_members(
            parser, token_is(token, "{") ? cJSON_CreateObject() : cJSON_CreateArray(), depth + 1);
    g_autofree char *text = text_of(token);
    return token.kind == TOKEN_STRING ? cJSON_CreateString(text) : NULL;
}

static bool skip_pair(struct parser *parser, const char *mark)
{
    struct scanner ahead = parser->scanner;
    for (int i = 0; i < 2; i++) {
        if (!scan_if(&ahead, mark))
            return false;
    }
    parser->scanner = ahead;
    return true;
}

/* `process.env.SOLC || "0.8.20"` is its default. */
static cJSON *read_value(struct parser *parser, int depth)
{
    cJSON *value = read_operand(parser, depth);
    while (!value && (skip_pair(parser, "|") || skip_pair(parser, "?")))
        value = read_operand(parser, depth);
    return value;
}

static void read_spread(struct parser *parser, cJSON *container, int depth)
{
    scan_if(&parser->scanner, ".");
    g_autoptr(cJSON) spread = read_value(parser, depth);
    while (spread && spread->child && spread->type == container->type) {
        cJSON *part = cJSON_DetachItemViaPointer(spread, spread->child);
        g_autofree char *key = g_strdup(part->string);
        if (cJSON_IsArray(container))
            cJSON_AddItemToArray(container, part);
        else
            tree_put(container, key, part);
    }
}

/* `key: value`, or a constant that gives its name as the key. */
static void read_property(struct parser *parser, cJSON *object, int depth)
{
    if (peek(parser).kind == TOKEN_SYMBOL)
        return;
    struct token name = scan_code(&parser->scanner);
    g_autofree char *key = text_of(name);
    cJSON *value = scan_if(&parser->scanner, ":") ? read_value(parser, depth)
                                                  : read_constant(parser, name, depth);
    tree_put(object, key, value ? value : cJSON_CreateNull());
}

/* Passes what remains of a member, and says whether another follows. */
static bool skip_to_next_member(struct parser *parser)
{
    int open = 0;
    for (struct token token; (token = scan_code(&parser->scanner)).kind != TOKEN_END;) {
        open += is_one_of(token, "{[(") - is_one_of(token, "}])");
        if (open < 0 || (open == 0 && token_is(token, ",")))
            return open == 0;
    }
    return false;
}

static cJSON *read_members(struct parser *parser, cJSON *container, int depth)
{
    do {
        if (skip_pair(parser, "."))
            read_spread(parser, container, depth);
        else if (cJSON_IsArray(container))
            cJSON_AddItemToArray(container, read_value(parser, depth));
        else
            read_property(parser, container, depth);
    } while (skip_to_next_member(parser));
    return container;
}

/* The body of a function begins with no key, and is searched like the rest of the text. */
static bool begins_object(const struct parser *parser)
{
    struct scanner ahead = parser->scanner;
    if (!scan_if(&ahead, "{"))
        return false;
    return token_is(scan_code(&ahead), ".") || is_one_of(scan_code(&ahead), ":,}");
}

/* `name.member = value`, or `name: Type = value`. The name has been read. */
static cJSON *read_assignment(struct parser *parser, struct token name)
{
    g_autoptr(cJSON) assignment = cJSON_CreateObject();
    cJSON *owner = assignment;
    g_autofree char *key = text_of(name);
    int depth = 0;
    for (; depth < TREE_DEPTH_LIMIT && scan_if(&parser->scanner, "."); depth++) {
        owner = tree_branch(owner, key);
        g_free(key);
        key = text_of(scan_code(&parser->scanner));
    }
    if (scan_if(&parser->scanner, ":") && peek(parser).kind == TOKEN_WORD)
        scan_code(&parser->scanner);
    cJSON *value = scan_if(&parser->scanner, "=") ? read_value(parser, depth) : NULL;
    if (!tree_put(owner, key, value))
        return NULL;
    if (owner == assignment)
        g_hash_table_insert(parser->constants, g_steal_pointer(&key), value);
    return g_steal_pointer(&assignment);
}

/* A template that is plain text becomes a string. Any other is blanked, since a glob or an address
 * in it would look like a comment. */
static char *without_templates(const char *script)
{
    char *text = g_strdup(script);
    struct scanner scanner = scanner_on(text, strlen(text));
    for (struct token token; (token = scan_code(&scanner)).kind != TOKEN_END;) {
        char *open = (char *)token.start, *close = *open == '`' ? strchr(open + 1, '`') : NULL;
        if (!close)
            continue;
        if (open + 1 + strcspn(open + 1, "`$\"\n") == close)
            *open = *close = '"';
        else
            memset(open + 1, ' ', close - open);
        scanner.at = close + 1;
    }
    return text;
}

cJSON *script_parse(const char *script)
{
    g_autofree char *text = without_templates(script);
    g_autoptr(GHashTable) constants = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct parser parser = {scanner_on(text, strlen(text)), constants};
    cJSON *values = cJSON_CreateArray();
    for (struct token token; (token = peek(&parser)).kind != TOKEN_END;) {
        if (begins_object(&parser))
            cJSON_AddItemToArray(values, read_value(&parser, 0));
        else if (scan_code(&parser.scanner).kind == TOKEN_WORD)
            cJSON_AddItemToArray(values, read_assignment(&parser, token));
    }
    return values;
}
