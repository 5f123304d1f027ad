#include "analysis/ast/legacy.h"

#include "analysis/ast/assembly.h"
#include "solidity/token.h"
#include "sys/arena.h"

#include <string.h>

/* `children` spells where each child goes: left, right, condition, body, otherwise, or - for
 * nowhere. The rest are items. */
static const struct shape {
    const char *node_type;
    enum node_kind kind;
    const char *name, *children;
} shapes[] = {
    {"Identifier", NODE_IDENTIFIER, "value", ""},
    {"Literal", NODE_LITERAL, "value", ""},
    {"MemberAccess", NODE_MEMBER, "member_name", "l"},
    {"IndexAccess", NODE_INDEX, NULL, "lr"},
    {"FunctionCall", NODE_CALL, NULL, "l"},
    {"BinaryOperation", NODE_BINARY, "operator", "lr"},
    {"UnaryOperation", NODE_UNARY, "operator", "l"},
    {"Assignment", NODE_ASSIGN, "operator", "lr"},
    {"Conditional", NODE_CONDITIONAL, NULL, "clr"},
    {"TupleExpression", NODE_TUPLE, NULL, ""},
    {"NewExpression", NODE_NEW, NULL, "l"},
    {"ElementaryTypeNameExpression", NODE_TYPE_NAME, NULL, ""},
    {"UserDefinedTypeName", NODE_IDENTIFIER, "name", ""},
    {"ExpressionStatement", NODE_EVALUATE, NULL, "l"},
    {"VariableDeclarationStatement", NODE_DECLARE, NULL, ""},
    {"VariableDefinitionStatement", NODE_DECLARE, NULL, ""},
    {"Block", NODE_BLOCK, NULL, ""},
    {"IfStatement", NODE_IF, NULL, "cbo"},
    {"WhileStatement", NODE_LOOP, NULL, "cb"},
    {"DoWhileStatement", NODE_DO_WHILE, NULL, "cb"},
    {"ForStatement", NODE_LOOP, NULL, ""},
    {"Return", NODE_RETURN, NULL, "l"},
    {"Throw", NODE_REVERT, NULL, ""},
    {"Break", NODE_BREAK, NULL, ""},
    {"Continue", NODE_CONTINUE, NULL, ""},
    {"PlaceholderStatement", NODE_PLACEHOLDER, NULL, ""},
    {"Placeholder", NODE_PLACEHOLDER, NULL, ""},
    {"InlineAssembly", NODE_ASSEMBLY, NULL, ""},
    {"VariableDeclaration", NODE_VARIABLE, "name", "-r"},
    {"ParameterList", NODE_CLAUSE, NULL, ""},
    {"FunctionDefinition", NODE_FUNCTION, "name", ""},
    {"ModifierDefinition", NODE_MODIFIER, "name", ""},
    {"ModifierInvocation", NODE_INVOCATION, NULL, "l"},
    {"InheritanceSpecifier", NODE_INVOCATION, NULL, "l"},
    {"UsingForDirective", NODE_USING, NULL, "l-"},
    {"StructDefinition", NODE_STRUCT, "name", ""},
    {"EnumDefinition", NODE_ENUM, "name", ""},
    {"EnumValue", NODE_ENUM_VALUE, "name", ""},
    {"EventDefinition", NODE_EVENT, "name", "-"},
    {"ContractDefinition", NODE_CONTRACT, "name", ""},
    {"SourceUnit", NODE_FILE, NULL, ""},
};

static const struct shape *shape_named(const char *node_type)
{
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
        if (g_str_equal(shapes[i].node_type, node_type))
            return &shapes[i];
    return NULL;
}

static struct scanner scanner_between(const struct source *source, size_t start, size_t end)
{
    return scanner_on(source->text + start, end > start ? end - start : 0);
}

/* How often a mark stands in the code between two offsets. */
static unsigned marks_between(const struct source *source, size_t start, size_t end, char mark)
{
    struct scanner scanner = scanner_between(source, start, end);
    unsigned count = 0;

    for (struct token token; (token = scan_code(&scanner)).kind != TOKEN_END;)
        count += token.kind == TOKEN_SYMBOL && *token.start == mark;
    return count;
}

static GPtrArray *take_items(struct syntax *syntax, struct node *node)
{
    GPtrArray *items = node->items;

    node->items = syntax->no_nodes;
    return items;
}

/* Puts the gaps back into (a, , c), whose text ends at `end`. */
static void restore_gaps(struct syntax *syntax, struct node *node, size_t end)
{
    GPtrArray *present = take_items(syntax, node);
    size_t position = node->start;
    unsigned commas = 0;

    FOR_EACH (struct node, item, present) {
        commas += marks_between(node->source, position, item->start, ',');
        while (node->items->len < commas)
            node_append(syntax, &node->items, syntax->empty);
        node_append(syntax, &node->items, item);
        position = item->end;
    }
    commas += marks_between(node->source, position, end, ',');
    while (node->items->len <= commas)
        node_append(syntax, &node->items, syntax->empty);
}

static void finish_declare(struct syntax *syntax, struct node *node)
{
    unsigned count = node->items->len;

    if (count && ((struct node *)node->items->pdata[count - 1])->kind != NODE_VARIABLE) {
        node->right = g_ptr_array_steal_index(node->items, count - 1);
        restore_gaps(syntax, node, node->right->start);
    }
}

/* The body is last. A part of the header is known by the semicolons before it. */
static void finish_for(struct syntax *syntax, struct node *node)
{
    GPtrArray *parts = take_items(syntax, node);
    struct node **header[] = {&node->left, &node->condition, &node->right};

    if (parts->len)
        node->body = g_ptr_array_steal_index(parts, parts->len - 1);
    FOR_EACH (struct node, part, parts)
        *header[MIN(marks_between(node->source, node->start, part->start, ';'), 2)] = part;
}

static void finish_function(struct syntax *syntax, struct node *node)
{
    GPtrArray *parts = take_items(syntax, node);

    FOR_EACH (struct node, part, parts) {
        if (part->kind == NODE_INVOCATION)
            node_append(syntax, &node->modifiers, part);
        else if (part->kind != NODE_CLAUSE)
            node->body = part;
        else if (part == parts->pdata[0])
            node->parameters = part->items;
        else
            node->returns = part->items;
    }
    if (!*node->name)
        node->name = "fallback";
}

static void finish_contract(struct syntax *syntax, struct node *node, const cJSON *attributes)
{
    GPtrArray *parts = take_items(syntax, node);

    FOR_EACH (struct node, part, parts) {
        node_append(syntax, part->kind == NODE_INVOCATION ? &node->modifiers : &node->items, part);
        if (part->kind == NODE_FUNCTION && g_str_equal(part->name, node->name))
            part->traits |= IS_CONSTRUCTOR;
    }
    g_hash_table_insert(syntax->bases, node, json_get(attributes, "linearizedBaseContracts"));
    if (cJSON_IsFalse(json_get(attributes, "fullyImplemented")))
        node->traits |= IS_ABSTRACT;
}

/* The names in f({a: 1}) are the word before the colon that precedes each argument. */
static void restore_labels(struct syntax *syntax, struct node *call)
{
    size_t position = call->left->end;

    FOR_EACH (const struct node, argument, call->items) {
        struct scanner scanner = scanner_between(call->source, position, argument->start);
        struct token token = scan_code(&scanner);

        while (token.kind == TOKEN_SYMBOL)
            token = scan_code(&scanner);
        if (token.kind == TOKEN_END)
            return;
        node_append(syntax, &call->labels,
                    (char *)arena_text(syntax->ast->arena, token.start, token.length));
        position = argument->end;
    }
}

static unsigned traits_of(const struct node *node, const cJSON *attributes)
{
    static const struct {
        const char *field;
        enum trait trait;
    } flags[] = {{"payable", IS_PAYABLE},
                 {"isLibrary", IS_LIBRARY},
                 {"prefix", IS_PREFIX},
                 {"public", IS_EXPOSED},
                 {"type_conversion", IS_CONVERSION}};
    const char *visibility = json_text(attributes, "visibility");
    unsigned traits = 0;

    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (cJSON_IsTrue(json_get(attributes, flags[i].field)))
            traits |= flags[i].trait;
    if (cJSON_IsTrue(json_get(attributes, "constant")))
        traits |= node->kind == NODE_FUNCTION ? IS_VIEW : IS_CONSTANT;
    if (g_str_equal(visibility, "public") || g_str_equal(visibility, "external"))
        traits |= IS_EXPOSED;
    if (g_str_equal(visibility, "private"))
        traits |= IS_PRIVATE;
    if (g_str_has_suffix(node->type, " storage pointer") || g_str_has_prefix(node->type, "mapping"))
        traits |= IS_POINTER;
    if (g_str_has_prefix(node->type, "literal_string"))
        traits |= IS_STRING;
    return traits;
}

static void read_children(struct syntax *syntax, struct node *node, const cJSON *children,
                          const char *places)
{
    static const char letters[] = "lrcbo-";
    struct node *unused = NULL;
    struct node **fields[] = {&node->left, &node->right,     &node->condition,
                              &node->body, &node->otherwise, &unused};
    const cJSON *child = NULL;

    cJSON_ArrayForEach (child, children) {
        if (*places)
            *fields[strchr(letters, *places++) - letters] = read_legacy(syntax, child);
        else
            node_append(syntax, &node->items, read_legacy(syntax, child));
    }
}

struct node *read_legacy(struct syntax *syntax, const cJSON *json)
{
    const cJSON *attributes = json_get(json, "attributes");
    const struct shape *shape = shape_named(json_text(json, "name"));
    bool is_root = !shape && !json_get(json, "name") && json_get(json, "children");

    if (is_root)
        shape = shape_named("SourceUnit");

    struct node *node = node_from_json(syntax, shape ? shape->kind : NODE_UNKNOWN, json);
    node->type = syntax_text(syntax, json_string(attributes, "type"));
    if (!shape)
        return node;
    if (shape->name)
        node->name = syntax_text(syntax, json_string(attributes, shape->name));
    node->traits = traits_of(node, attributes);
    read_children(syntax, node, json_get(json, "children"), shape->children);

    if (node->kind == NODE_CONTRACT)
        finish_contract(syntax, node, attributes);
    else if (node->kind == NODE_FUNCTION || node->kind == NODE_MODIFIER)
        finish_function(syntax, node);
    else if (node->kind == NODE_DECLARE)
        finish_declare(syntax, node);
    else if (node->kind == NODE_LOOP && !*shape->children)
        finish_for(syntax, node);
    else if (node->kind == NODE_ASSEMBLY)
        node->body = read_assembly(syntax, node);
    else if (node->kind == NODE_CALL)
        restore_labels(syntax, node);
    else if (node->kind == NODE_TUPLE && node->source->text[node->start] == '[')
        node->traits |= IS_ARRAY;
    else if (node->kind == NODE_TUPLE)
        restore_gaps(syntax, node, node->end);

    bool only_parentheses =
        node->kind == NODE_TUPLE && node->items->len == 1 && !(node->traits & IS_ARRAY);
    return only_parentheses ? node->items->pdata[0] : node;
}
