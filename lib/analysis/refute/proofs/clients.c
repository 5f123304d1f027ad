#include "analysis/refute/proofs/clients.h"

#include <string.h>

struct survey {
    GHashTable *types; /* the names of those that the contract may go by */
    GPtrArray *requests;
    bool is_own_code;
};

static bool note_request(const struct node *node, void *context)
{
    struct survey *survey = context;
    const char *type = node->left->type;

    if (node->kind == NODE_MEMBER && g_str_has_prefix(type, "contract ") &&
        (survey->is_own_code ? g_str_equal(node->left->name, "this")
                             : g_hash_table_contains(survey->types, type + strlen("contract "))))
        g_ptr_array_add(survey->requests, (void *)node);
    return true;
}

static bool only_declares(const struct node *contract)
{
    FOR_EACH (const struct node, item, contract->items)
        if (item->kind == NODE_FUNCTION && item->body->kind != NODE_EMPTY)
            return false;
    return true;
}

GPtrArray *requests_to(const struct contract *contract)
{
    g_autoptr(GHashTable) types = g_hash_table_new(g_str_hash, g_str_equal);
    struct survey survey = {types, g_ptr_array_new()};
    GPtrArray *bases = contract->node->parameters;

    FOR_EACH (const struct node, other, contract->ast->contracts)
        if (only_declares(other) || g_ptr_array_find(bases, other, NULL))
            g_hash_table_add(types, (void *)other->name);
    FOR_EACH (const struct node, other, contract->ast->contracts) {
        survey.is_own_code = g_ptr_array_find(bases, other, NULL);
        if (other->source->audited && !(other->traits & IS_LIBRARY))
            node_walk(other, note_request, &survey);
    }
    return survey.requests;
}
