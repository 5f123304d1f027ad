#include "analysis/security/state/deployment.h"

#include "analysis/ir/value.h"
#include "analysis/security/effects.h"

/* An upgrade or a multicall runs no code that is part of the design and out of sight. */
static bool runs_module(const struct step *step)
{
    const struct call *call = step->call;

    return call && call->kind == CALL_DELEGATE && !value_is(value_plain(call->receiver), OP_THIS) &&
           value_plain(call->receiver)->kind != VALUE_ARGUMENT;
}

bool contract_is_whole(const struct contract *contract)
{
    if (contract->node->traits & (IS_ABSTRACT | IS_LIBRARY))
        return false;
    FOR_EACH (const struct entry, entry, contract->entries) {
        if (entry->is_opaque || entry->is_cut || entry->calls_blindly)
            return false;
        FOR_EACH (const struct step, step, entry->steps)
            if (runs_module(step) || (step->kind == STEP_WRITE && step->place->slot->is_unknown &&
                                      step->node->source->audited))
                return false;
    }
    return true;
}

/* Whether a contract inherits the base, and is no part of this one. */
static bool has_other_heir(const struct contract *contract, const struct node *base)
{
    FOR_EACH (const struct node, other, contract->ast->contracts)
        if (g_ptr_array_find(other->parameters, base, NULL) &&
            !g_ptr_array_find(contract->node->parameters, other, NULL))
            return true;
    return false;
}

/* Whether a constructor or an initializer writes storage: that of one base, unless it is NULL. */
static bool sets_up(const struct contract *contract, const struct node *base)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH_STEP (write, STEP_WRITE, entry) {
            const struct node *variable = write->place->slot->variable;

            if (write_sets_up(write) && !(variable && variable->traits & IS_IMMUTABLE) &&
                (!base || (variable && variable->parent == base)))
                return true;
        }
    return false;
}

static bool has_functions(const struct node *base)
{
    FOR_EACH (const struct node, item, base->items)
        if (item->kind == NODE_FUNCTION)
            return true;
    return false;
}

/* A library that reaches storage by position serves every contract that uses it. */
static bool is_reached_by_library(const struct slot *slot)
{
    FOR_EACH (const struct step, read, slot->reads) {
        const struct node *home = node_within(read->place->node, NODE_CONTRACT);

        if (!home || home->traits & IS_LIBRARY)
            return true;
    }
    return false;
}

bool slot_is_exclusive(const struct contract *contract, const struct slot *slot)
{
    const struct node *variable = slot->variable;

    if (slot->is_unknown || contract->overlays_storage ||
        (variable && variable->parent->kind != NODE_CONTRACT))
        return false;
    if (!variable)
        return sets_up(contract, NULL) && slot->root->layout && !is_reached_by_library(slot);

    /* Storage that is laid out for several contracts is one struct, or a base without functions. */
    if (!has_functions(variable->parent))
        return sets_up(contract, variable->parent) && !has_other_heir(contract, variable->parent);
    if (g_str_has_prefix(variable->type, "struct ") ||
        (variable->source->audited && has_other_heir(contract, variable->parent)))
        return sets_up(contract, NULL);
    return true;
}

bool contract_is_configured(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH_STEP (write, STEP_WRITE, entry)
            if (write_sets_up(write) && write->value->taint & FROM_ARGUMENT)
                return true;
    return false;
}

bool write_sets_up(const struct step *write)
{
    return write->entry->kind == ENTRY_CONSTRUCTOR || write->once;
}

const struct step *contract_proxy_sign(const struct contract *contract)
{
    const struct entry *constructor = contract->entries->len ? contract->entries->pdata[0] : NULL;

    if (!constructor || constructor->kind != ENTRY_CONSTRUCTOR)
        return NULL;
    FOR_EACH_STEP (write, STEP_WRITE, constructor) {
        if (write->place->count || !value_is_at_least(value_plain(write->value), 1))
            continue;
        FOR_EACH (const struct step, other, write->place->slot->writes)
            if (other->entry->kind == ENTRY_EXTERNAL && other->once &&
                value_reading(other->once->value, write->place->slot))
                return write;
    }
    return NULL;
}

bool write_fills(const struct step *write)
{
    const struct node *variable = write->place->slot->variable;

    if (value_is_number(value_plain(write->value), 0))
        return false;
    return write->entry->kind != ENTRY_CONSTRUCTOR ||
           (variable && variable->traits & IS_IMMUTABLE) ||
           !contract_proxy_sign(write->entry->contract);
}

bool entry_transacts(const struct entry *entry)
{
    return entry_is_callable(entry) && !(entry->function->traits & IS_VIEW);
}
