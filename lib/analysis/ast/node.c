#include "analysis/ast/node.h"

#include "sys/list.h"
#include "sys/text.h"

enum { TEXT_LIMIT = 70 };

void node_walk(const struct node *node, bool (*visit)(const struct node *, void *), void *context)
{
    if (node->kind == NODE_EMPTY || !visit(node, context))
        return;
    FOR_EACH (const struct node, invocation, node->modifiers)
        node_walk(invocation, visit, context);
    node_walk(node->left, visit, context);
    node_walk(node->condition, visit, context);
    if (node->kind != NODE_FUNCTION && node->kind != NODE_MODIFIER)
        FOR_EACH (const struct node, item, node->items)
            node_walk(item, visit, context);
    node_walk(node->right, visit, context);
    node_walk(node->body, visit, context);
    node_walk(node->otherwise, visit, context);
}

const struct node *node_within(const struct node *node, enum node_kind kind)
{
    while (node && node->kind != kind)
        node = node->parent;
    return node;
}

const struct node *node_callable(const struct node *node)
{
    const struct node *outermost = NULL;

    for (; node; node = node->parent)
        if (node->kind == NODE_FUNCTION || node->kind == NODE_MODIFIER)
            outermost = node;
    return outermost;
}

static bool overrides(const struct node *candidate, const struct node *declared)
{
    if (candidate->kind != declared->kind || candidate->traits & IS_CONSTRUCTOR)
        return false;
    return g_str_equal(candidate->signature, declared->signature);
}

const struct node *node_override(const struct node *contract, const struct node *declared,
                                 const struct node *above)
{
    if (!g_ptr_array_find(contract->parameters, declared->parent, NULL))
        return declared;
    FOR_EACH (const struct node, base, contract->parameters) {
        if (above) {
            above = base == above ? NULL : above;
            continue;
        }
        FOR_EACH (const struct node, item, base->items)
            if (overrides(item, declared) && item->body->kind != NODE_EMPTY)
                return item;
    }
    return declared;
}

int node_end_line(const struct node *node)
{
    return source_line_at(node->source, MAX(node->end, node->start + 1) - 1);
}

const char *node_text(const struct node *node)
{
    size_t length = MIN(node->end - node->start, (size_t)TEXT_LIMIT * 16);
    g_autofree char *written = g_strndup(node->source->text + node->start, length);
    g_autofree char *line = text_one_line(written);

    if (g_utf8_strlen(line, -1) > TEXT_LIMIT)
        g_strlcpy(g_utf8_offset_to_pointer(line, TEXT_LIMIT - 3), "...", sizeof "...");
    return g_intern_string(line);
}
