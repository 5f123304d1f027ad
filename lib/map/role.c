#include "map/role.h"

#include "analysis/ast/type.h"
#include "analysis/ir/value.h"
#include "analysis/program/principals.h"
#include "analysis/program/protocol.h"
#include "analysis/program/resolve.h"

/* The account that the write lets in. */
static const struct value *grantee(const struct step *write)
{
    const struct value *place = write->place;

    if (!place->count || type_is_address(place->slot->type))
        return write->value;
    return value_plain(place->operands[place->count - 1]);
}

/* To remove a member from a set moves another, and lets nobody new in. */
static bool grants(const struct step *write, const char *key)
{
    const struct value *account = grantee(write);

    return write->entry->kind != ENTRY_INTERNAL && write_concerns(write, key) &&
           !value_is_number(write->value, 0) &&
           !(account->kind == VALUE_STATE && account->count &&
             slot_variable(account->slot) == slot_variable(write->place->slot));
}

static void add_grants(cJSON *list, const struct slot *record, const char *key,
                       const struct names *names)
{
    FOR_EACH (const struct step, write, record->writes) {
        if (!grants(write, key))
            continue;

        g_auto(Callers) callers = callers_of(write, key);
        cJSON *grant = cJSON_CreateObject();
        cJSON *roles = cJSON_CreateArray();

        for (unsigned i = 0; i < callers.holders->len; i++)
            add_name(roles, g_array_index(callers.holders, struct holder, i).name);
        json_set_string(grant, "contract", contract_label(names, write->entry->contract->node));
        json_set_string(grant, "entry", entry_label(write->entry));
        json_set_string(grant, "callers", callers.text);
        json_set(grant, "roles", roles);
        json_set_string(grant, "to", value_label(grantee(write), write));
        add_item(list, grant);
    }
}

static bool is_state(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    return value->kind == VALUE_STATE && !value->slot->is_unknown;
}

static bool is_state_of_account(const struct value *value, const void *unused G_GNUC_UNUSED)
{
    for (unsigned i = 0; is_state(value, NULL) && i < value->count; i++)
        if (type_is_address(value_plain(value->operands[i])->type))
            return true;
    return false;
}

/* The state by which a function answers who holds a role, or refuses those who do not. */
static const struct slot *record_of_function(const struct entry *entry)
{
    const struct value *result = entry->results->len ? entry->results->pdata[0] : NULL;
    bool names_account = result && type_is_address(result->type);
    const struct value *state =
        value_find(result, names_account ? is_state : is_state_of_account, NULL);

    FOR_EACH_STEP (check, STEP_CHECK, entry)
        if (!state && !names_account)
            state = value_find(check->value, is_state_of_account, NULL);
    return state ? state->slot : NULL;
}

/* The state of another of the project's contracts from which it answers the inquiry, or NULL. */
static const struct slot *record_in(const struct contract *callee, const struct step *inquiry)
{
    const struct node *member = call_member(inquiry, callee);
    const struct slot *deepest = NULL;

    FOR_EACH (const struct entry, entry, callee->entries)
        if (entry->function == member)
            return record_of_function(entry);
    FOR_EACH (const struct slot, slot, callee->slots)
        if (member && slot->variable == member &&
            (!deepest || (slot->parent == deepest && *slot->key == '[')))
            deepest = slot;
    return deepest;
}

/* Any contract may have a function as common as owner(), so call_contracts leaves it open. Those of
 * the project that inherit the receiver's type are the likely ones. */
static GPtrArray *contracts_asked(const struct step *inquiry)
{
    GPtrArray *contracts = g_ptr_array_new();
    const struct node *type = call_interface(inquiry);

    g_ptr_array_extend(contracts, (GPtrArray *)call_contracts(inquiry), NULL, NULL);
    if (contracts->len || !type)
        return contracts;

    const GPtrArray *candidates = protocol_implementers(inquiry->entry->contract->program, type);
    FOR_EACH (const struct implementer, candidate, candidates)
        if (candidate->inherits)
            g_ptr_array_add(contracts,
                            (void *)program_contract(candidate->program, candidate->node));
    return contracts;
}

/* Where another contract keeps the role, whoever can replace that contract decides too. */
static void describe_origin(cJSON *role, const struct holder *holder, const struct names *names)
{
    cJSON *granted_by = json_set(role, "granted_by", cJSON_CreateArray());

    json_set_bool(role, "fixed", holder->is_fixed);
    if (!holder->inquiry) {
        if (holder->record) {
            json_set_string(role, "kept_in", holder->record->name);
            add_grants(granted_by, holder->record, holder->key, names);
        }
        return;
    }
    json_set_string(role, "asks", value_label(holder->inquiry->call->receiver, holder->inquiry));

    g_autoptr(GPtrArray) callees = contracts_asked(holder->inquiry);
    FOR_EACH (const struct contract, callee, callees) {
        const struct slot *record = record_in(callee, holder->inquiry);

        if (record)
            add_grants(granted_by, record, holder->key, names);
    }

    cJSON *chosen_by = json_set(role, "chosen_by", cJSON_CreateArray());
    if (holder->record)
        add_grants(chosen_by, holder->record, NULL, names);
}

cJSON *role_record(GPtrArray *roles, const struct holder *holder, const struct names *names)
{
    FOR_EACH (cJSON, role, roles)
        if (json_is(role, "name", holder->name))
            return role;

    cJSON *role = map_record_new("role", holder->name, NULL);
    describe_origin(role, holder, names);
    json_set(role, "can_call", cJSON_CreateArray());
    json_set(role, "can_write", cJSON_CreateArray());
    json_set(role, "moves_funds_in", cJSON_CreateArray());
    g_ptr_array_add(roles, role);
    return role;
}
