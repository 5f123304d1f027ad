#include "analysis/program/model.h"

#include "analysis/dataflow/def_use.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/taint.h"
#include "analysis/dataflow/value_numbering.h"
#include "analysis/ir/build/entry.h"
#include "analysis/security/access.h"
#include "analysis/standards/interfaces.h"
#include "analysis/standards/markets.h"
#include "sys/arena.h"

static bool is_final_function(const struct node *contract, const struct node *item)
{
    return item->kind == NODE_FUNCTION && item->body->kind != NODE_EMPTY &&
           !(item->traits & IS_CONSTRUCTOR) && node_override(contract, item, NULL) == item;
}

static struct entry *analyse_entry(struct contract *contract, enum entry_kind kind,
                                   const struct node *function)
{
    struct entry *entry = build_entry(contract, kind, function, interface_selectors());

    number_values(entry);
    mark_live_values(entry);
    taint_replies(entry);
    return entry;
}

static void analyse_storage(const struct contract *contract)
{
    index_storage_uses(contract);
    propagate_taint(contract);
}

static void add_entry(struct contract *contract, struct entry *entry, GHashTable *inlined)
{
    g_ptr_array_add(contract->entries, entry);
    FOR_EACH (const struct frame, frame, entry->frames)
        if (frame->caller && frame->function != entry->function)
            g_hash_table_add(inlined, (void *)frame->function);
}

/* What a library or a base contract offers to code that is not in sight. What the contract merely
 * inherits and never uses is dead. */
static void add_internal_entries(struct contract *contract, GHashTable *inlined)
{
    const struct node *node = contract->node;
    unsigned first = contract->entries->len;

    FOR_EACH (const struct node, item, node->items)
        if (is_final_function(node, item) && !g_hash_table_contains(inlined, item) &&
            (node->traits & IS_LIBRARY || !(item->traits & IS_EXPOSED)))
            add_entry(contract, analyse_entry(contract, ENTRY_INTERNAL, item), inlined);
    for (unsigned i = contract->entries->len; i-- > first;)
        if (g_hash_table_contains(inlined, ((struct entry *)contract->entries->pdata[i])->function))
            g_ptr_array_remove_index(contract->entries, i);
}

static struct contract *contract_new(const struct ast *ast, const struct node *node)
{
    struct arena *arena = arena_new();
    struct contract *contract = arena_alloc(arena, sizeof *contract);

    *contract =
        (struct contract){node->name, node, ast, arena_list(arena), arena_list(arena), arena};
    return contract;
}

struct contract *function_model(const struct ast *ast, const struct node *node,
                                const struct node *function)
{
    struct contract *contract = contract_new(ast, node);

    g_ptr_array_add(contract->entries, function ? analyse_entry(contract, ENTRY_EXTERNAL, function)
                                                : analyse_entry(contract, ENTRY_CONSTRUCTOR, node));
    analyse_storage(contract);
    return contract;
}

struct contract *contract_model(const struct ast *ast, const struct node *node)
{
    struct contract *contract = contract_new(ast, node);
    g_autoptr(GHashTable) inlined = g_hash_table_new(NULL, NULL);

    if (!(node->traits & IS_LIBRARY)) {
        add_entry(contract, analyse_entry(contract, ENTRY_CONSTRUCTOR, node), inlined);
        FOR_EACH (const struct node, base, node->parameters)
            FOR_EACH (const struct node, item, base->items)
                if (item->traits & IS_EXPOSED && is_final_function(node, item))
                    add_entry(contract, analyse_entry(contract, ENTRY_EXTERNAL, item), inlined);
    }
    add_internal_entries(contract, inlined);
    analyse_storage(contract);
    infer_access(contract);
    return contract;
}

void contract_free(struct contract *contract)
{
    arena_free(contract->arena);
}
