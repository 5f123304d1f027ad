#include "analysis/program/resolve.h"

#include "analysis/ir/value.h"
#include "analysis/program/protocol.h"
#include "analysis/standards/calls.h"
#include "sys/arena.h"

#include <string.h>

struct resolution {
    GPtrArray *contracts, *entries;
};

static const struct node *created_by(const struct value *address)
{
    const struct call *call = address->kind == VALUE_REPLY ? address->step->call : NULL;

    return call && call->kind == CALL_CREATE ? call->function : NULL;
}

static const struct node *creation_of(const struct value *receiver)
{
    const struct node *created = NULL;

    if (receiver->kind != VALUE_STATE)
        return created_by(receiver);
    FOR_EACH (const struct step, write, receiver->slot->writes) {
        if (!created_by(write->value) || (created && created != created_by(write->value)))
            return NULL;
        created = created_by(write->value);
    }
    return receiver->slot->granters >= ACCESS_PRIVILEGED ? created : NULL;
}

const struct node *call_created_callee(const struct step *step)
{
    const struct call *call = step->call;
    const struct node *created =
        call->kind == CALL_CREATE ? call->function : creation_of(value_plain(call->receiver));

    return created && created->kind == NODE_CONTRACT ? created : NULL;
}

const struct node *contract_of_type(const struct ast *ast, const char *type)
{
    if (g_str_has_prefix(type, "contract "))
        FOR_EACH (const struct node, contract, ast->contracts)
            if (g_str_equal(contract->name, type + strlen("contract ")))
                return contract;
    return NULL;
}

/* A flattened file may declare a name that another file of its unit declares too. */
const struct node *call_interface(const struct step *step)
{
    const struct call *call = step->call;
    const char *type =
        call->receiver_type ? call->receiver_type : value_plain(call->receiver)->type;

    if (!g_str_has_prefix(type, "contract "))
        return NULL;
    FOR_EACH (const struct node, contract, step->entry->contract->ast->contracts)
        if (g_str_equal(contract->name, type + strlen("contract ")) &&
            (!call->function ||
             g_ptr_array_find(contract->parameters, call->function->parent, NULL)))
            return contract;
    return NULL;
}

/* A copy of an interface spells its structs and contracts differently, so the count of parameters
 * decides where the signature does not. */
static const struct node *member_named(const struct node *contract, const char *name,
                                       unsigned parameters, const char *signature)
{
    const struct node *found = NULL;

    FOR_EACH (const struct node, base, contract->parameters)
        FOR_EACH (const struct node, item, base->items) {
            bool is_function = item->kind == NODE_FUNCTION && item->body->kind != NODE_EMPTY;

            if (!(item->traits & IS_EXPOSED) || !g_str_equal(item->name, name))
                continue;
            if (is_function && g_str_equal(item->signature, signature))
                return item;
            if (!found && (item->kind == NODE_VARIABLE ||
                           (is_function && item->parameters->len == parameters)))
                found = item;
        }
    return found;
}

const struct node *contract_member_for(const struct node *contract, const struct node *declared)
{
    return member_named(contract, declared->name, declared->parameters->len, declared->signature);
}

static const struct node *member_called(const struct node *contract, const struct call *call)
{
    if (call->function)
        return contract_member_for(contract, call->function);
    return member_named(contract, *call->name ? call->name : "receive", call->arguments->len, "");
}

static const struct entry *entry_of(const struct contract *contract, const struct node *function)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        if (entry->function == function)
            return entry;
    return NULL;
}

const struct entry *contract_entry_named(const struct contract *contract, const char *name)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        if (entry->kind == ENTRY_EXTERNAL && g_str_equal(entry->name, name))
            return entry;
    return NULL;
}

static bool implements(const struct implementer *candidate, const struct node *type)
{
    FOR_EACH (const struct node, base, type->parameters)
        FOR_EACH (const struct node, item, base->items)
            if (!candidate->inherits && item->kind == NODE_FUNCTION &&
                !contract_member_for(candidate->node, item))
                return false;
    return true;
}

static bool is_chosen_at_run_time(const struct call *call)
{
    return !*call->name && call->data && !value_is_string(call->data);
}

/* The project's own token or receiver is one among all that such a call may reach. */
static bool is_anyones_function(const struct call *call)
{
    static const enum role roles[] = {ROLE_TRANSFER,      ROLE_APPROVAL,       ROLE_COMMON,
                                      ROLE_DECIMALS,      ROLE_PERMIT,         ROLE_CALLBACK,
                                      ROLE_RECEIVER_HOOK, ROLE_SIGNATURE_CHECK};

    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        if (call_is(call, roles[i]))
            return true;
    return false;
}

const struct node *call_member(const struct step *step, const struct contract *contract)
{
    if (step->call->kind == CALL_CREATE)
        return ((const struct entry *)contract->entries->pdata[0])->function;

    const struct node *member = member_called(contract->node, step->call);
    const struct entry *fallback = member ? NULL : contract_entry_named(contract, "fallback");

    return fallback ? fallback->function : member;
}

/* It runs the code that it has just stored as its implementation. */
static bool is_upgrade(const struct step *step)
{
    FOR_EACH_STEP (write, STEP_WRITE, step->entry)
        if (step->call->kind == CALL_DELEGATE && value_same(write->value, step->call->receiver))
            return true;
    return false;
}

bool contract_can_call_anything(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH (const struct step, step, entry->steps)
            if (step->kind == STEP_UNKNOWN ||
                (step->call && !step->call->is_static && is_chosen_at_run_time(step->call) &&
                 !value_is(step->call->receiver, OP_THIS) && !is_upgrade(step)))
                return true;
    return false;
}

static void add_callee(struct resolution *resolution, const struct step *step,
                       const struct contract *contract)
{
    const struct entry *entry = entry_of(contract, call_member(step, contract));

    g_ptr_array_add(resolution->contracts, (void *)contract);
    if (entry)
        g_ptr_array_add(resolution->entries, (void *)entry);
}

static void resolve(const struct step *step, struct resolution *resolution)
{
    const struct call *call = step->call;
    const struct contract *caller = step->entry->contract;
    const struct node *created = call_created_callee(step), *type = call_interface(step);

    if (is_chosen_at_run_time(call))
        return;
    if (value_is(call->receiver, OP_THIS)) {
        add_callee(resolution, step, program_contract(caller->program, caller->node));
        return;
    }
    /* What was created and lacks the function is a proxy. */
    if (created && !(created->traits & IS_LIBRARY) &&
        (call->kind == CALL_CREATE || !*call->name || member_called(created, call))) {
        add_callee(resolution, step, program_contract(caller->program, created));
        return;
    }
    if (!type || (type->traits & (IS_INTERFACE | IS_ABSTRACT) && is_anyones_function(call)))
        return;

    const GPtrArray *candidates = protocol_implementers(caller->program, type);
    FOR_EACH (const struct implementer, candidate, candidates)
        if (implements(candidate, type))
            add_callee(resolution, step, program_contract(candidate->program, candidate->node));
}

static const struct resolution *resolution_of(const struct step *step)
{
    const struct contract *caller = step->entry->contract;
    struct resolution *resolution = g_hash_table_lookup(caller->program->resolutions, step);

    if (!resolution) {
        resolution = arena_alloc(caller->arena, sizeof *resolution);
        *resolution = (struct resolution){arena_list(caller->arena), arena_list(caller->arena)};
        g_hash_table_insert(caller->program->resolutions, (void *)step, resolution);
        resolve(step, resolution);
    }
    return resolution;
}

const GPtrArray *call_contracts(const struct step *step)
{
    return resolution_of(step)->contracts;
}

const GPtrArray *call_entries(const struct step *step)
{
    return resolution_of(step)->entries;
}

GPtrArray *entries_called(const struct contract *caller, const struct contract *callee)
{
    GPtrArray *called = g_ptr_array_new();

    FOR_EACH (const struct entry, entry, caller->entries)
        FOR_EACH_STEP (step, STEP_CALL, entry) {
            const struct node *member = *step->call->name && step->call->kind != CALL_CREATE
                                            ? member_called(callee->node, step->call)
                                            : NULL;

            if (member && entry_of(callee, member))
                g_ptr_array_add(called, (void *)entry_of(callee, member));
        }
    return called;
}
