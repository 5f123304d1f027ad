#include "analysis/ast/scope.h"

#include "analysis/ast/reader.h"
#include "analysis/ast/type.h"

#include <string.h>

/* An overload is known by the type of the name: "function (uint256,bool) returns (...)". */
static bool fits(const struct node *declared, const struct node *use)
{
    if (!g_str_equal(declared->name, use->name))
        return false;
    if (declared->kind != NODE_FUNCTION || !g_str_has_prefix(use->type, "function "))
        return !(declared->traits & IS_CONSTRUCTOR);

    g_autofree char *type = type_without_location(use->type + strlen("function "));
    return g_str_has_prefix(type, declared->signature + strlen(declared->name));
}

static const struct node *among(const GPtrArray *declarations, const struct node *use)
{
    FOR_EACH (const struct node, declared, declarations)
        if (declared->kind >= NODE_CONTRACT && declared->kind <= NODE_ERROR && fits(declared, use))
            return declared;
    return NULL;
}

static const struct node *in_contract(const struct node *contract, const struct node *use)
{
    const struct node *found = NULL;

    FOR_EACH (const struct node, base, contract->parameters)
        if ((found = among(base->items, use)))
            break;
    return found;
}

static bool in_scope(const struct node *variable, const struct node *use)
{
    const struct node *scope = variable->parent;

    if (scope->kind == NODE_DECLARE) {
        if (use->start < scope->end)
            return false;
        scope = scope->parent;
    }
    if (scope->parent && scope->parent->kind == NODE_LOOP && scope->parent->left == scope)
        scope = scope->parent;
    return scope->start <= use->start && use->start < scope->end;
}

/* Before 0.5, a variable is known all through its function. */
static const struct node *in_function(const struct ast *ast, const struct node *function,
                                      const struct node *use)
{
    const struct node *found = NULL;

    FOR_EACH (const struct node, variable, function->items)
        if (g_str_equal(variable->name, use->name) &&
            (in_scope(variable, use) || (!found && ast->version < 500)))
            found = variable;
    return found;
}

static const struct node *look_up(const struct ast *ast, const struct node *use)
{
    const struct node *found = NULL;

    for (const struct node *scope = use->parent; scope && !found; scope = scope->parent) {
        if (scope->kind == NODE_FUNCTION || scope->kind == NODE_MODIFIER)
            found = in_function(ast, scope, use);
        else if (scope->kind == NODE_CONTRACT)
            found = in_contract(scope, use);
        else if (scope->kind == NODE_FILE)
            found = among(scope->items, use);
    }
    FOR_EACH (const struct node, file, ast->files)
        if (!found)
            found = among(file->items, use);
    return found;
}

static const struct node *assembly_function(const struct node *use)
{
    const struct node *found = NULL;

    for (const struct node *block = use; !found && block && block->kind != NODE_ASSEMBLY;
         block = block->parent)
        if (block->kind == NODE_BLOCK)
            found = among(block->items, use);
    return found;
}

/* The contract in such a type as "contract super Bank" or "type(library Math)". */
static const struct node *contract_of_type(const struct ast *ast, const char *type)
{
    if (g_str_has_prefix(type, "type("))
        type += strlen("type(");
    if (!g_str_has_prefix(type, "contract ") && !g_str_has_prefix(type, "library "))
        return NULL;

    const char *last = strrchr(type, ' ') + 1;
    g_autofree char *name = g_strndup(last, strcspn(last, ")"));
    FOR_EACH (const struct node, contract, ast->contracts)
        if (g_str_equal(contract->name, name))
            return contract;
    return NULL;
}

static const struct node *attached_function(const struct ast *ast, const struct node *member)
{
    const struct node *contract = node_within(member, NODE_CONTRACT);

    if (!contract || !g_str_has_prefix(member->type, "function "))
        return NULL;
    FOR_EACH (const struct node, base, contract->parameters)
        FOR_EACH (const struct node, item, base->items) {
            const struct node *library = item->kind == NODE_USING ? look_up(ast, item->left) : NULL;
            const struct node *found = library ? among(library->items, member) : NULL;
            if (found)
                return found;
        }
    return NULL;
}

static const struct node *look_up_member(const struct ast *ast, const struct node *member)
{
    const struct node *contract = contract_of_type(ast, member->left->type);
    const struct node *found = contract ? in_contract(contract, member) : NULL;

    return found ? found : attached_function(ast, member);
}

static bool resolve(const struct node *use, void *context)
{
    const struct ast *ast = context;
    struct node *node = (struct node *)use;
    bool is_legacy = ast->version < 412;

    if (node->declaration)
        return true;
    if (node->kind == NODE_OPCODE)
        node->declaration = assembly_function(node);
    else if (node->kind == NODE_IDENTIFIER && (is_legacy || node_within(node, NODE_ASSEMBLY)))
        node->declaration = look_up(ast, node);
    else if (node->kind == NODE_MEMBER && is_legacy)
        node->declaration = look_up_member(ast, node);
    return true;
}

void resolve_names(const struct ast *ast, struct node *root)
{
    node_walk(root, resolve, (void *)ast);
}
