#include "analysis/ast/read.h"

#include "analysis/ast/compact.h"
#include "analysis/ast/legacy.h"
#include "analysis/ast/scope.h"
#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "sys/arena.h"
#include "sys/error.h"

#include <stdlib.h>
#include <string.h>

static const char *signature_of(struct syntax *syntax, const struct node *function)
{
    g_autoptr(GString) types = g_string_new("");

    FOR_EACH (const struct node, parameter, function->parameters)
        g_string_append_printf(types, "%s%s", types->len ? "," : "", parameter->type);

    g_autofree char *plain = type_without_location(types->str);
    return arena_printf(syntax->ast->arena, "%s(%s)", function->name, plain);
}

static enum op op_of(const struct node *node)
{
    g_autofree char *word = NULL;

    switch (node->kind) {
    case NODE_ASSIGN:
        word = g_strndup(node->name, strcspn(node->name, "="));
        return op_in_solidity(word);
    case NODE_OPCODE:
    case NODE_IDENTIFIER:
        return (node_within(node, NODE_ASSEMBLY) ? op_in_assembly : op_in_solidity)(node->name);
    case NODE_MEMBER:
        if (word_among(node->left->type, "msg block tx abi") &&
            !g_str_equal(node->name, "blockhash"))
            word = g_strconcat(node->left->type, ".", node->name, NULL);
        return op_in_solidity(word ? word : node->name);
    case NODE_UNARY:
    case NODE_BINARY:
        return op_in_solidity(node->name);
    default:
        return OP_NONE;
    }
}

/* Sets parents and operators, and numbers the local variables of each function. */
static void adopt(struct syntax *syntax, struct node *node, struct node *parent, struct node *owner)
{
    if (node->kind == NODE_EMPTY)
        return;
    node->parent = parent;
    node->op = op_of(node);
    if (node->kind == NODE_CONTRACT && (!parent || parent->parent))
        node->kind = NODE_UNKNOWN; /* only those of a file get their bases */
    if (node->kind == NODE_VARIABLE && owner) {
        node->local = owner->items->len;
        node_append(syntax, &owner->items, node);
    }
    if (node->kind == NODE_FUNCTION || node->kind == NODE_MODIFIER) {
        owner = node;
        node->signature = signature_of(syntax, node);
    }

    GPtrArray *lists[] = {node->parameters, node->returns, node->modifiers};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        FOR_EACH (struct node, child, lists[i])
            adopt(syntax, child, node, owner);
    if (node != owner)
        FOR_EACH (struct node, child, node->items)
            adopt(syntax, child, node, owner);

    struct node *children[] = {node->left, node->condition, node->right, node->body,
                               node->otherwise};
    for (size_t i = 0; i < G_N_ELEMENTS(children); i++)
        adopt(syntax, children[i], node, owner);
}

static void link_bases(struct syntax *syntax, struct node *contract)
{
    const cJSON *ids = g_hash_table_lookup(syntax->bases, contract), *id = NULL;

    node_append(syntax, &contract->parameters, contract);
    cJSON_ArrayForEach (id, ids) {
        struct node *base = g_hash_table_lookup(syntax->by_id, GINT_TO_POINTER(id->valueint));
        if (base && base != contract && base->kind == NODE_CONTRACT)
            node_append(syntax, &contract->parameters, base);
    }
    g_ptr_array_add(syntax->ast->contracts, contract);
}

static void link_files(struct syntax *syntax)
{
    GHashTableIter references;
    gpointer node = NULL, id = NULL;

    g_hash_table_iter_init(&references, syntax->references);
    while (g_hash_table_iter_next(&references, &node, &id))
        ((struct node *)node)->declaration = g_hash_table_lookup(syntax->by_id, id);
    FOR_EACH (const struct node, file, syntax->ast->files)
        FOR_EACH (struct node, item, file->items)
            if (item->kind == NODE_CONTRACT)
                link_bases(syntax, item);
    FOR_EACH (struct node, file, syntax->ast->files)
        resolve_names(syntax->ast, file);
}

static bool read_file(struct syntax *syntax, const cJSON *output, GError **error)
{
    const cJSON *compiled = json_get(json_get(output, "sources"), syntax->source->name);
    const cJSON *tree = json_get(compiled, json_get(compiled, "ast") ? "ast" : "legacyAST");

    if (!syntax->empty)
        syntax->empty = node_new(syntax, NODE_EMPTY, 0, 0);

    struct node *file =
        json_get(tree, "nodeType") ? read_compact(syntax, tree) : read_legacy(syntax, tree);
    if (file->kind != NODE_FILE)
        return fail(error, "the compiler gave no syntax tree for %s", syntax->source->path);
    adopt(syntax, file, NULL, NULL);
    g_ptr_array_add(syntax->ast->files, file);
    return true;
}

static int version_number(const char *version)
{
    g_auto(GStrv) parts = g_strsplit(version, ".", 3);
    int number = 0;

    for (char **part = parts; *part; part++)
        number = number * 100 + (int)(strtoul(*part, NULL, 10) % 100);
    return number;
}

/* cJSON has one allocator for all threads, and others may be reading a model's reply meanwhile. */
static _Thread_local struct arena *json_arena;

static void *allocate(size_t size)
{
    return json_arena ? arena_alloc(json_arena, size) : malloc(size);
}

static void release(void *block)
{
    if (!json_arena)
        free(block);
}

__attribute__((constructor)) static void set_allocator(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate, release});
}

/* Making and freeing millions of values one by one would take a third of an audit's time. */
static const cJSON *parse_into(struct arena *arena, const char *text, size_t length, GError **error)
{
    json_arena = arena;
    const cJSON *json = json_parse(text, length, error);
    json_arena = NULL;
    return json;
}

struct ast *ast_read(const char *output, size_t length, const GPtrArray *sources,
                     const char *version, GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    const cJSON *json = parse_into(scratch, output, length, error);
    if (!json) {
        g_prefix_error(error, "cannot read the compiler's syntax tree: ");
        return NULL;
    }

    struct arena *arena = arena_new();
    struct ast *ast = arena_alloc(arena, sizeof *ast);
    *ast = (struct ast){arena_list(arena), arena_list(arena), version_number(version), arena};

    g_autoptr(GHashTable) by_id = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) references = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) bases = g_hash_table_new(NULL, NULL);
    struct syntax syntax = {ast, NULL, NULL, arena_list(arena), by_id, references, bases};

    FOR_EACH (const struct source, source, sources) {
        syntax.source = source;
        if (!read_file(&syntax, json, error)) {
            ast_free(ast);
            return NULL;
        }
    }
    link_files(&syntax);
    return ast;
}

void ast_free(struct ast *ast)
{
    if (ast)
        arena_free(ast->arena);
}
