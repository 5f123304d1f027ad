#include "analysis/program/precedent.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/search.h"
#include "analysis/dataflow/taint.h"
#include "analysis/ir/value.h"
#include "analysis/program/resolve.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"

enum { CALLS_TO_SENDER = 2 };

static bool is_open(const struct step *step)
{
    return outsider_can_reach(step) && !step->gate && !step->once;
}

static bool is_guarded(const struct step *step)
{
    return step->entry->kind == ENTRY_EXTERNAL && step->gate && step->access != ACCESS_UNKNOWN;
}

const struct step *write_precedent(const struct step *write)
{
    const struct step *precedent = NULL;

    FOR_EACH (const struct step, other, write->place->slot->writes) {
        if (other->entry == write->entry || other->place->slot->is_unknown)
            continue;
        if (is_open(other))
            return NULL;
        if (is_guarded(other) &&
            !(outsider_can_reach(other) && keyed_by(other->place, FROM_CALLER)))
            precedent = other;
    }
    return precedent;
}

static bool calls_same_contract(const struct call *one, const struct call *other)
{
    if (one->receiver->kind == VALUE_STATE && !one->receiver->count)
        return one->receiver->slot == other->receiver->slot;
    return one->receiver_type && !g_strcmp0(one->receiver_type, other->receiver_type);
}

const struct step *call_precedent(const struct step *step)
{
    const struct step *precedent = NULL;

    FOR_EACH (const struct entry, entry, step->entry->contract->entries)
        FOR_EACH_STEP (other, STEP_CALL, entry) {
            if (entry == step->entry || !calls_same_contract(step->call, other->call) ||
                !step_is_effect(other))
                continue;
            if (is_open(other))
                return NULL;
            if (is_guarded(other) && (!precedent || other->call->function == step->call->function))
                precedent = other;
        }
    return precedent;
}

const struct step *callee_gate(const struct step *step)
{
    const GPtrArray *callees = call_entries(step);

    FOR_EACH (const struct entry, callee, callees)
        if (entry_is_callable(callee) && callee->end->access >= ACCESS_APPOINTED)
            return callee->end->gate;
    return NULL;
}

static bool heeds_caller(const struct entry *entry)
{
    FOR_EACH (const struct value, value, entry->values)
        if (value_is(value, OP_SENDER) && value->matters)
            return true;
    return entry->is_opaque;
}

bool callee_is_open(const struct step *step)
{
    const GPtrArray *callees = call_entries(step);

    FOR_EACH (const struct entry, callee, callees)
        if (heeds_caller(callee) || !entry_effect(callee))
            return false;
    return callees->len > 0;
}

const struct step *admin_gate(const struct contract *contract)
{
    const struct step *gate = NULL;

    FOR_EACH (const struct entry, entry, contract->entries)
        if (entry_is_callable(entry) && entry->end->access >= ACCESS_APPOINTED &&
            entry->end->gate) {
            if (entry->function->source->audited)
                return entry->end->gate;
            gate = entry->end->gate;
        }
    return gate;
}

struct search {
    bool found;
    unsigned depth;
};

/* It looks into the functions that are called, such as _checkOwner() and its _msgSender(). */
static bool find_sender(const struct node *node, void *context)
{
    struct search *search = context;

    search->found |= node->op == OP_SENDER;
    if (node->declaration && node->declaration->kind == NODE_FUNCTION &&
        search->depth < CALLS_TO_SENDER) {
        search->depth++;
        node_walk(node->declaration->body, find_sender, search);
        search->depth--;
    }
    return !search->found;
}

static bool is_idle_modifier(const struct contract *contract, const struct node *modifier)
{
    struct search search = {0};

    if (modifier->kind != NODE_MODIFIER)
        return false;
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH (const struct frame, frame, entry->frames)
            if (g_str_equal(frame->function->name, modifier->name))
                return false;
    node_walk(modifier, find_sender, &search);
    return search.found;
}

static bool is_idle_address(const struct slot *slot)
{
    if (!slot->variable || slot->parent || !type_is_address(slot->type) || !slot->writes->len)
        return false;
    FOR_EACH (const struct step, read, slot->reads)
        if (read->entry->kind == ENTRY_EXTERNAL && !(read->entry->function->traits & IS_VIEW))
            return false;
    return slot->writers >= ACCESS_APPOINTED;
}

const struct node *idle_guard(const struct contract *contract)
{
    FOR_EACH (const struct node, base, contract->node->parameters)
        FOR_EACH (const struct node, item, base->items)
            if (is_idle_modifier(contract, item))
                return item;
    FOR_EACH (const struct slot, slot, contract->slots)
        if (is_idle_address(slot))
            return slot->variable;
    return NULL;
}
