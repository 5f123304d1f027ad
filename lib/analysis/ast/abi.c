#include "analysis/ast/abi.h"

#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "sys/keccak.h"
#include "sys/list.h"

#include <string.h>

/* A struct may hold an array of itself, though no compiler lets such a one be passed. */
enum { DEEPEST_TUPLE = 32 };

static const struct node *type_declared_in(const struct node *scope, const char *name)
{
    const char *dot = strchr(name, '.');
    g_autofree char *first = dot ? g_strndup(name, (size_t)(dot - name)) : g_strdup(name);

    FOR_EACH (const struct node, item, scope->items) {
        if (!g_str_equal(item->name, first))
            continue;
        if (dot && item->kind == NODE_CONTRACT)
            return type_declared_in(item, dot + 1);
        if (item->kind == NODE_STRUCT || item->kind == NODE_VALUE_TYPE)
            return item;
    }
    return NULL;
}

/* Two files may each declare a type of one name, so the user's own file is asked first. */
static const struct node *type_named(const struct ast *ast, const struct node *user,
                                     const char *name)
{
    const struct node *found = type_declared_in(node_within(user, NODE_FILE), name);

    FOR_EACH (const struct node, file, ast->files)
        found = found ? found : type_declared_in(file, name);
    return found;
}

static void append_tuple(GString *text, const struct ast *ast, const GPtrArray *variables,
                         unsigned depth);

static void append_type(GString *text, const struct ast *ast, const struct node *user,
                        const char *type, unsigned depth)
{
    const char *parameters_end = strrchr(type, ')');
    const char *lengths = strchrnul(parameters_end ? parameters_end : type, '[');
    g_autofree char *element = g_strndup(type, (size_t)(lengths - type));
    const char *name = g_str_has_prefix(element, "struct ") ? strchr(element, ' ') + 1 : element;
    const struct node *declared = type_bits(name) ? NULL : type_named(ast, user, name);

    if (g_str_has_prefix(element, "function "))
        g_string_append(text, "function");
    else if (type_is_address(element))
        g_string_append(text, "address");
    else if (g_str_has_prefix(element, "enum "))
        g_string_append(text, "uint8");
    else if (declared && declared->kind == NODE_STRUCT && depth < DEEPEST_TUPLE)
        append_tuple(text, ast, declared->items, depth + 1);
    else
        g_string_append(text, declared ? declared->left->type : element);
    g_string_append(text, lengths);
}

static void append_tuple(GString *text, const struct ast *ast, const GPtrArray *variables,
                         unsigned depth)
{
    g_string_append_c(text, '(');
    FOR_EACH (const struct node, variable, variables) {
        g_autofree char *type = type_without_location(variable->type);

        g_string_append(text, variable == variables->pdata[0] ? "" : ",");
        append_type(text, ast, variable, type, depth);
    }
    g_string_append_c(text, ')');
}

/* A getter takes the key of each mapping and the index of each array, outermost first. */
static void append_keys(GString *text, const struct ast *ast, const struct node *variable)
{
    g_autofree char *type = type_without_location(variable->type);
    const char *separator = "";
    char *rest = type;

    g_string_append_c(text, '(');
    for (;; separator = ",") {
        char *length = strrchr(rest, '['), *arrow = strstr(rest, " => ");

        if (length && g_str_has_suffix(rest, "]")) {
            *length = '\0';
            g_string_append_printf(text, "%suint256", separator);
        } else if (arrow && g_str_has_prefix(rest, "mapping(") && g_str_has_suffix(rest, ")")) {
            *strrchr(rest, ')') = '\0';
            *arrow = '\0';
            g_string_append(text, separator);
            append_type(text, ast, variable, rest + strlen("mapping("), 0);
            rest = arrow + strlen(" => ");
        } else {
            break;
        }
    }
    g_string_append_c(text, ')');
}

char *abi_signature(const struct ast *ast, const struct node *member)
{
    if (!member || (member->traits & (IS_EXPOSED | IS_CONSTRUCTOR)) != IS_EXPOSED ||
        member->parent->traits & IS_LIBRARY || word_among(member->name, "fallback receive"))
        return NULL;

    GString *text = g_string_new(member->name);

    if (member->kind == NODE_VARIABLE)
        append_keys(text, ast, member);
    else
        append_tuple(text, ast, member->parameters, 0);
    return g_string_free(text, false);
}

char *abi_selector(const char *signature)
{
    uint8_t hash[KECCAK_BYTES];

    if (!signature)
        return NULL;
    keccak256(signature, hash);
    return g_strdup_printf("0x%02x%02x%02x%02x", hash[0], hash[1], hash[2], hash[3]);
}
