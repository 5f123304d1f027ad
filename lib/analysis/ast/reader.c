#include "analysis/ast/reader.h"

#include "sys/arena.h"

#include <stdlib.h>
#include <string.h>

struct node *node_new(struct syntax *syntax, enum node_kind kind, size_t start, size_t end)
{
    struct node *node = arena_alloc(syntax->ast->arena, sizeof *node);

    node->kind = kind;
    node->name = node->type = node->signature = "";
    node->source = syntax->source;
    node->start = MIN(start, syntax->source->length);
    node->end = CLAMP(end, node->start, syntax->source->length);
    node->line = source_line_at(syntax->source, node->start);
    node->left = node->right = node->condition = node->body = node->otherwise =
        syntax->empty ? syntax->empty : node;
    node->items = node->parameters = node->returns = node->modifiers = node->labels =
        syntax->no_nodes;
    return node;
}

struct node *node_from_json(struct syntax *syntax, enum node_kind kind, const cJSON *json)
{
    char *rest = NULL;
    size_t start = strtoul(json_text(json, "src"), &rest, 10);
    size_t length = *rest == ':' ? strtoul(rest + 1, NULL, 10) : 0;
    struct node *node = node_new(syntax, kind, start, start + length);

    if (kind >= NODE_CONTRACT && kind <= NODE_ERROR)
        g_hash_table_insert(syntax->by_id, GINT_TO_POINTER(json_int(json, "id")), node);
    return node;
}

void node_append(struct syntax *syntax, GPtrArray **list, void *item)
{
    if (*list == syntax->no_nodes)
        *list = arena_list(syntax->ast->arena);
    g_ptr_array_add(*list, item);
}

const char *syntax_text(struct syntax *syntax, const char *text)
{
    return text && *text ? arena_text(syntax->ast->arena, text, strlen(text)) : "";
}
