#include "analysis/ast/compact.h"

#include "analysis/ast/assembly.h"

#include <string.h>

/* For each of the compiler's kinds of node, the fields that hold our name and children. */
static const struct shape {
    const char *node_type;
    enum node_kind kind;
    const char *name, *left, *right, *condition, *body, *otherwise, *items;
} shapes[] = {
    /* In order, for bsearch. */
    {"ArrayTypeName", NODE_TYPE_NAME},
    {"Assignment", NODE_ASSIGN, "operator", "leftHandSide", "rightHandSide"},
    {"BinaryOperation", NODE_BINARY, "operator", "leftExpression", "rightExpression"},
    {"Block", NODE_BLOCK, .items = "statements"},
    {"Break", NODE_BREAK},
    {"Conditional", NODE_CONDITIONAL, NULL, "trueExpression", "falseExpression", "condition"},
    {"Continue", NODE_CONTINUE},
    {"ContractDefinition", NODE_CONTRACT, "name", "storageLayout", .items = "nodes"},
    {"DoWhileStatement", NODE_DO_WHILE, .condition = "condition", .body = "body"},
    {"ElementaryTypeName", NODE_TYPE_NAME},
    {"ElementaryTypeNameExpression", NODE_TYPE_NAME},
    {"EmitStatement", NODE_EVALUATE, .left = "eventCall"},
    {"EnumDefinition", NODE_ENUM, "name", .items = "members"},
    {"EnumValue", NODE_ENUM_VALUE, "name"},
    {"ErrorDefinition", NODE_ERROR, "name"},
    {"EventDefinition", NODE_EVENT, "name"},
    {"ExpressionStatement", NODE_EVALUATE, .left = "expression"},
    {"ForStatement", NODE_LOOP, NULL, "initializationExpression", "loopExpression", "condition",
     "body"},
    {"FunctionCall", NODE_CALL, .left = "expression", .items = "arguments"},
    {"FunctionCallOptions", NODE_OPTIONS, .left = "expression", .items = "options"},
    {"FunctionDefinition", NODE_FUNCTION, "name", .body = "body"},
    {"Identifier", NODE_IDENTIFIER, "name"},
    {"IdentifierPath", NODE_IDENTIFIER, "name"},
    {"IfStatement", NODE_IF, .condition = "condition", "trueBody", "falseBody"},
    {"IndexAccess", NODE_INDEX, NULL, "baseExpression", "indexExpression"},
    {"IndexRangeAccess", NODE_SLICE, NULL, "baseExpression", "startExpression",
     .otherwise = "endExpression"},
    {"InheritanceSpecifier", NODE_INVOCATION, .left = "baseName", .items = "arguments"},
    {"InlineAssembly", NODE_ASSEMBLY},
    {"Literal", NODE_LITERAL, "value"},
    {"MemberAccess", NODE_MEMBER, "memberName", "expression"},
    {"ModifierDefinition", NODE_MODIFIER, "name", .body = "body"},
    {"ModifierInvocation", NODE_INVOCATION, .left = "modifierName", .items = "arguments"},
    {"NewExpression", NODE_NEW, .left = "typeName"},
    {"PlaceholderStatement", NODE_PLACEHOLDER},
    {"Return", NODE_RETURN, .left = "expression"},
    {"RevertStatement", NODE_REVERT, .left = "errorCall"},
    {"SourceUnit", NODE_FILE, .items = "nodes"},
    {"StorageLayoutSpecifier", NODE_EVALUATE, .left = "baseSlotExpression"},
    {"StructDefinition", NODE_STRUCT, "name", .items = "members"},
    {"Throw", NODE_REVERT},
    {"TryCatchClause", NODE_CLAUSE, .body = "block"},
    {"TryStatement", NODE_TRY, .left = "externalCall", .items = "clauses"},
    {"TupleExpression", NODE_TUPLE, .items = "components"},
    {"UnaryOperation", NODE_UNARY, "operator", "subExpression"},
    {"UncheckedBlock", NODE_UNCHECKED, .items = "statements"},
    {"UserDefinedTypeName", NODE_IDENTIFIER, "name"},
    {"UserDefinedValueTypeDefinition", NODE_VALUE_TYPE, "name", "underlyingType"},
    {"VariableDeclaration", NODE_VARIABLE, "name", .right = "value"},
    {"VariableDeclarationStatement", NODE_DECLARE, .right = "initialValue",
     .items = "declarations"},
    {"WhileStatement", NODE_LOOP, .condition = "condition", .body = "body"},
};

static int compare_shape(const void *node_type, const void *shape)
{
    return strcmp(node_type, ((const struct shape *)shape)->node_type);
}

static struct node *read_child(struct syntax *syntax, const cJSON *json, const char *field)
{
    return field ? read_compact(syntax, json_get(json, field)) : syntax->empty;
}

static void read_list(struct syntax *syntax, GPtrArray **list, const cJSON *array)
{
    const cJSON *item = NULL;

    cJSON_ArrayForEach (item, array)
        node_append(syntax, list, read_compact(syntax, item));
}

static unsigned trait_if(const cJSON *json, const char *field, enum trait trait)
{
    return cJSON_IsTrue(json_get(json, field)) ? trait : 0;
}

static unsigned visibility(const cJSON *json)
{
    if (json_is(json, "visibility", "public") || json_is(json, "visibility", "external"))
        return IS_EXPOSED;
    return json_is(json, "visibility", "private") ? IS_PRIVATE : 0;
}

static void finish_function(struct syntax *syntax, struct node *node, const cJSON *json)
{
    read_list(syntax, &node->parameters, json_get(json_get(json, "parameters"), "parameters"));
    read_list(syntax, &node->returns, json_get(json_get(json, "returnParameters"), "parameters"));
    read_list(syntax, &node->modifiers, json_get(json, "modifiers"));
    node->traits = visibility(json) | trait_if(json, "virtual", IS_VIRTUAL) |
                   trait_if(json, "isConstructor", IS_CONSTRUCTOR) |
                   trait_if(json, "isDeclaredConst", IS_VIEW) |
                   trait_if(json, "payable", IS_PAYABLE);
    if (json_is(json, "stateMutability", "pure"))
        node->traits |= IS_PURE | IS_VIEW;
    if (json_is(json, "stateMutability", "view"))
        node->traits |= IS_VIEW;
    if (json_is(json, "stateMutability", "payable"))
        node->traits |= IS_PAYABLE;
    if (json_is(json, "kind", "constructor"))
        node->traits |= IS_CONSTRUCTOR;
    if (!*node->name && node->traits & IS_CONSTRUCTOR)
        node->name = "constructor";
    if (!*node->name)
        node->name = json_is(json, "kind", "receive") ? "receive" : "fallback";
}

static void finish_contract(struct syntax *syntax, struct node *node, const cJSON *json)
{
    read_list(syntax, &node->modifiers, json_get(json, "baseContracts"));
    g_hash_table_insert(syntax->bases, node, json_get(json, "linearizedBaseContracts"));
    node->traits = trait_if(json, "abstract", IS_ABSTRACT);
    if (cJSON_IsFalse(json_get(json, "fullyImplemented")))
        node->traits |= IS_ABSTRACT;
    if (json_is(json, "contractKind", "library"))
        node->traits |= IS_LIBRARY;
    if (json_is(json, "contractKind", "interface"))
        node->traits |= IS_INTERFACE;
}

static void finish_variable(struct node *node, const cJSON *json)
{
    const char *type = json_text(json_get(json, "typeDescriptions"), "typeIdentifier");

    node->traits = visibility(json) | trait_if(json, "constant", IS_CONSTANT);
    if (g_str_has_suffix(type, "_storage_ptr") || g_str_has_prefix(type, "t_mapping"))
        node->traits |= IS_POINTER;
    if (json_is(json, "mutability", "immutable"))
        node->traits |= IS_IMMUTABLE;
    if (json_is(json, "storageLocation", "transient"))
        node->traits |= IS_TRANSIENT;
}

/* Before 0.5, only `assignments` shows the gaps in `var (a, , c)`. */
static void restore_gaps(struct syntax *syntax, struct node *node, const cJSON *json)
{
    const cJSON *assignments = json_get(json, "assignments"), *id = NULL;
    unsigned position = 0;

    if (!node->items->len || cJSON_GetArraySize(assignments) <= (int)node->items->len)
        return;
    cJSON_ArrayForEach (id, assignments) {
        if (cJSON_IsNull(id) && position <= node->items->len)
            g_ptr_array_insert(node->items, (int)position, syntax->empty);
        position++;
    }
}

static void finish(struct syntax *syntax, struct node *node, const cJSON *json)
{
    const cJSON *label = NULL;

    switch (node->kind) {
    case NODE_CONTRACT:
        finish_contract(syntax, node, json);
        break;
    case NODE_FUNCTION:
    case NODE_MODIFIER:
        finish_function(syntax, node, json);
        break;
    case NODE_CLAUSE:
        read_list(syntax, &node->parameters, json_get(json_get(json, "parameters"), "parameters"));
        break;
    case NODE_VARIABLE:
        finish_variable(node, json);
        break;
    case NODE_DECLARE:
        restore_gaps(syntax, node, json);
        break;
    case NODE_ASSEMBLY:
        node->body = read_assembly(syntax, node);
        break;
    case NODE_CALL:
    case NODE_OPTIONS:
        node->traits = json_is(json, "kind", "typeConversion") ? IS_CONVERSION : 0;
        cJSON_ArrayForEach (label, json_get(json, "names"))
            node_append(syntax, &node->labels, (char *)syntax_text(syntax, label->valuestring));
        break;
    case NODE_LITERAL:
        node->traits = g_str_has_prefix(node->type, "literal_string") ? IS_STRING : 0;
        if (!*node->name)
            node->name = syntax_text(syntax, json_string(json, "hexValue"));
        break;
    case NODE_UNARY:
        node->traits = trait_if(json, "prefix", IS_PREFIX);
        break;
    case NODE_TUPLE:
        node->traits = trait_if(json, "isInlineArray", IS_ARRAY);
        break;
    default:
        break;
    }
}

/* An operator refers to a function when the user has defined it. */
static void note_reference(struct syntax *syntax, struct node *node, const cJSON *json)
{
    bool is_operator = node->kind == NODE_BINARY || node->kind == NODE_UNARY;
    const cJSON *id = json_get(json, is_operator ? "function" : "referencedDeclaration");

    if (cJSON_IsNumber(id))
        g_hash_table_insert(syntax->references, node, GINT_TO_POINTER(id->valueint));
}

struct node *read_compact(struct syntax *syntax, const cJSON *json)
{
    if (!cJSON_IsObject(json))
        return syntax->empty;

    const struct shape *shape = bsearch(json_text(json, "nodeType"), shapes, G_N_ELEMENTS(shapes),
                                        sizeof *shapes, compare_shape);
    struct node *node = node_from_json(syntax, shape ? shape->kind : NODE_UNKNOWN, json);

    node->type = syntax_text(syntax, json_string(json_get(json, "typeDescriptions"), "typeString"));
    if (!shape)
        return node;
    if (shape->name)
        node->name = syntax_text(syntax, json_string(json, shape->name));
    node->left = read_child(syntax, json, shape->left);
    node->right = read_child(syntax, json, shape->right);
    node->condition = read_child(syntax, json, shape->condition);
    node->body = read_child(syntax, json, shape->body);
    node->otherwise = read_child(syntax, json, shape->otherwise);
    if (shape->items)
        read_list(syntax, &node->items, json_get(json, shape->items));
    if (node->kind >= NODE_IDENTIFIER)
        note_reference(syntax, node, json);
    finish(syntax, node, json);

    bool only_parentheses = node->kind == NODE_TUPLE && node->items->len == 1 && !node->traits;
    return only_parentheses ? node->items->pdata[0] : node;
}
