#include "engines/aderyn_adapt.h"

/* Its JSON reader gives up at 128 levels, and a node's own fields take a few. */
#define DEEPEST 120

struct adapter {
    double next_id; /* far above the compiler's own */
};

static cJSON *node_like(struct adapter *adapter, const cJSON *model, const char *type)
{
    cJSON *node = cJSON_CreateObject();

    json_set_string(node, "nodeType", type);
    json_set_number(node, "id", adapter->next_id++);
    json_set_string(node, "src", json_text(model, "src"));
    return node;
}

static cJSON *block_of(struct adapter *adapter, cJSON *statement)
{
    cJSON *block = node_like(adapter, statement, "Block");

    cJSON_AddItemToArray(json_set(block, "statements", cJSON_CreateArray()), statement);
    return block;
}

/* Some detectors know a function by its name alone, and take for granted how it is used. */
static void hide_namesake(cJSON *node, const char *type)
{
    cJSON *callee = json_get(node, "expression");
    bool is_called = cJSON_IsArray(json_get(node, "argumentTypes"));

    if (g_str_equal(type, "Identifier") && !is_called &&
        (json_is(node, "name", "require") || json_is(node, "name", "revert")))
        json_set_string(node, "name", "_");
    else if (json_is(node, "memberName", "encodePacked") && !is_called)
        json_set_string(node, "memberName", "_");
    else if (g_str_equal(type, "FunctionCall") &&
             !cJSON_GetArraySize(json_get(node, "arguments")) &&
             g_str_has_prefix(json_text(callee, "memberName"), "swap"))
        json_set_string(callee, "memberName", "_");
}

/* Aderyn looks for the contract around each use of `_mint`. */
static void hide_mints(cJSON *value)
{
    if (json_is(value, "nodeType", "Identifier") && json_is(value, "name", "_mint"))
        json_set_string(value, "name", "_");
    for (cJSON *part = value->child; part; part = part->next)
        hide_mints(part);
}

/* A file must have a pragma. No detector objects to this one. */
static void adapt_file(struct adapter *adapter, cJSON *file)
{
    cJSON *nodes = json_get(file, "nodes"), *node;
    bool has_pragma = false;

    cJSON_ArrayForEach (node, nodes) {
        has_pragma |= json_is(node, "nodeType", "PragmaDirective");
        if (!json_is(node, "nodeType", "ContractDefinition"))
            hide_mints(node);
    }
    if (has_pragma || !cJSON_IsArray(nodes))
        return;
    node = node_like(adapter, file, "PragmaDirective");
    json_set(node, "literals",
             cJSON_CreateStringArray((const char *[]){"solidity", "0.8", ".19"}, 3));
    cJSON_AddItemToArray(nodes, node);
}

static void adapt_node(struct adapter *adapter, cJSON *node, const char *type)
{
    cJSON *body = json_get(node, "body");

    hide_namesake(node, type);
    if (g_str_equal(type, "SourceUnit"))
        adapt_file(adapter, node);
    else if (json_is(node, "storageLocation", "transient"))
        json_set_string(node, "storageLocation", "default");
    else if (g_str_equal(type, "Throw"))
        json_set_string(node, "nodeType", "Break");
    else if (g_str_equal(type, "Return") && !json_int(node, "functionReturnParameters"))
        json_set_number(node, "functionReturnParameters", 0);
    else if (g_str_equal(type, "ModifierDefinition") && !cJSON_IsObject(body))
        json_set(node, "body", block_of(adapter, node_like(adapter, node, "PlaceholderStatement")));
    else if (g_str_equal(type, "DoWhileStatement") && body && !json_is(body, "nodeType", "Block"))
        json_set(node, "body", block_of(adapter, cJSON_DetachItemViaPointer(node, body)));
    else if (g_str_equal(type, "FunctionTypeName") && !json_get(node, "stateMutability"))
        json_set_string(node, "stateMutability", "nonpayable");
    else if (g_str_equal(type, "ImportDirective") &&
             cJSON_IsNumber(
                 json_get(cJSON_GetArrayItem(json_get(node, "symbolAliases"), 0), "foreign")))
        json_set(node, "symbolAliases", cJSON_CreateArray());
}

/* Turns a statement or an expression into one without parts. Anything else is left alone. */
static void cut_off(cJSON *node, const char *type)
{
    static const char *const statements[] = {"Block", "UncheckedBlock", "IfStatement", NULL};
    bool is_statement = g_strv_contains(statements, type);

    if (!is_statement && !json_get(node, "isPure") && !g_str_equal(type, "YulFunctionCall"))
        return;

    const char *simple = is_statement ? "Block" : *type == 'Y' ? "YulLiteral" : "Literal";
    for (cJSON *field = node->child, *next; field; field = next) {
        next = field->next;
        if (field->child && !g_str_equal(field->string, "typeDescriptions"))
            cJSON_Delete(cJSON_DetachItemViaPointer(node, field));
    }
    json_set_string(node, "nodeType", simple);
    json_set_string(node, "kind", "string");
    json_set(node, "statements", cJSON_CreateArray());
}

static void adapt(struct adapter *adapter, cJSON *value, int depth)
{
    const char *type = cJSON_IsObject(value) ? json_string(value, "nodeType") : NULL;

    if (type && depth >= DEEPEST)
        cut_off(value, type);
    else if (type)
        adapt_node(adapter, value, type);
    for (cJSON *part = value->child; part; part = part->next)
        if (part->child)
            adapt(adapter, part, depth + 1);
}

void aderyn_adapt(cJSON *output)
{
    struct adapter adapter = {1e9};

    adapt(&adapter, output, 0);
}
