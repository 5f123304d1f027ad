#include "analysis/security/books/sight.h"

#include "analysis/ir/call.h"
#include "analysis/ir/site.h"
#include "analysis/ir/value.h"

static bool inherits(const struct node *contract, const struct node *base)
{
    return g_ptr_array_find(contract->parameters, base, NULL);
}

/* The contract that declares the variable, or the struct that ERC-7201 lays over its position. */
static const struct node *home_of(const struct contract *contract, const struct slot *root)
{
    FOR_EACH (const struct node, base, contract->node->parameters) {
        g_autofree char *prefix = g_strdup_printf("struct %s.", base->name);

        if (root->variable ? root->variable->parent == base
                           : root->layout && g_str_has_prefix(root->layout, prefix))
            return base;
    }
    return NULL;
}

struct mention {
    const struct node *variable;
    bool is_found;
};

static bool note_mention(const struct node *node, void *context)
{
    struct mention *mention = context;

    mention->is_found |= node->declaration == mention->variable;
    return !mention->is_found && !(node->kind == NODE_FUNCTION && node->traits & IS_VIEW);
}

/* Modules that run by delegatecall inherit one layout, and each writes a part of it. */
static bool is_used_by_relative(const struct contract *contract, const struct node *home,
                                const struct node *variable)
{
    struct mention mention = {variable, false};

    FOR_EACH (const struct node, other, contract->ast->contracts)
        if (!mention.is_found && inherits(other, home) && !inherits(contract->node, other)) {
            mention.is_found = !variable;
            node_walk(other, note_mention, &mention);
        }
    return mention.is_found;
}

static bool points_into(const struct entry *entry, const struct slot *root)
{
    FOR_EACH (const struct value, value, entry->values)
        if (value->kind == VALUE_PLACE && value->slot->root == root)
            return true;
    return false;
}

/* A dependency delegates only to upgrade, or to run the contract's own functions in a batch. */
static bool may_write_unseen(const struct entry *entry, const struct slot *root)
{
    FOR_EACH (const struct step, step, entry->steps) {
        if (!step_writes_anywhere(step))
            continue;
        if (step->call ? step_site(step)->source->audited &&
                             !value_is(value_plain(step->call->receiver), OP_THIS)
                       : points_into(entry, root))
            return true;
    }
    return entry->is_cut;
}

/* A base offers its heirs functions that no entry runs yet, such as one that mints. */
static bool is_kept_by_base(const struct contract *contract, const struct node *home,
                            const struct node *variable)
{
    struct mention mention = {variable, !variable};

    node_walk(home, note_mention, &mention);
    return home != contract->node && mention.is_found;
}

enum sight sight_of_writers(const struct contract *contract, const struct slot *slot)
{
    const struct node *home = home_of(contract, slot->root), *variable = slot->root->variable;

    if (!home || contract->overlays_storage || is_used_by_relative(contract, home, variable))
        return SIGHT_PARTIAL;
    FOR_EACH (const struct entry, entry, contract->entries)
        if (may_write_unseen(entry, slot->root))
            return SIGHT_PARTIAL;
    if (!(contract->node->traits & IS_ABSTRACT))
        return SIGHT_FULL;
    return is_kept_by_base(contract, home, variable) ? SIGHT_PARTIAL : SIGHT_HEIRS;
}
