#include "analysis/program/trust/allow_list.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/formula.h"
#include "analysis/dataflow/guard.h"
#include "analysis/ir/value.h"
#include "analysis/security/access.h"
#include "analysis/security/effects.h"
#include "analysis/security/permissionless.h"

/* Whether a key is made from the address, or from a whole struct that holds it. */
static bool has_key_with(const struct value *place, const struct value *address)
{
    for (unsigned i = 0; i < place->count; i++) {
        const struct value *key = place->operands[i];

        if (value_contains(key, address) ||
            (value_is(address, OP_MEMBER) && value_is_hash(key, NULL) &&
             value_contains(key, address->operands[0])))
            return true;
    }
    return false;
}

/* The state that the predicate holds to be set, or to have some bit set; or NULL. */
static const struct value *record_found(const struct predicate *predicate)
{
    const struct value *record = predicate_affirms(predicate);

    if (value_is_binary(record, OP_BIT_AND))
        record = record->operands[0];
    return record && record->kind == VALUE_STATE && !record->slot->is_unknown ? record : NULL;
}

static bool finds_record(const struct predicate *predicate, const void *place)
{
    return value_alike(record_found(predicate), place);
}

/* Two entries get the address as the same member of a struct, or as arguments of the same type. */
static bool plays_part_of(const struct value *value, const struct value *address)
{
    if (value_is(address, OP_MEMBER))
        return value_is(value, OP_MEMBER) && g_str_equal(value->name, address->name);
    return value->kind == VALUE_ARGUMENT && type_is_address(value->type) &&
           g_str_equal(value->type, address->type);
}

static bool records_only_listed(const struct step *write, const struct value *address)
{
    if (!entry_is_callable(write->entry) || !outsider_can_reach(write) ||
        value_is_number(write->value, 0) || guard_before(write, finds_record, write->place))
        return true;
    FOR_EACH (const struct value, value, write->entry->values)
        if (plays_part_of(value, address) && has_key_with(write->place, value) &&
            value_is_vetted(value, write))
            return true;
    return false;
}

static bool finds_vetted_record(const struct predicate *predicate, const void *address)
{
    const struct value *record = record_found(predicate);

    if (!record || !has_key_with(record, address))
        return false;
    FOR_EACH (const struct step, write, record->slot->writes)
        if (!records_only_listed(write, address))
            return false;
    return true;
}

static bool is_looked_up(const struct value *address, const struct step *at)
{
    return value_is_vetted(address, at) ||
           guard_before(at, finds_vetted_record, value_plain(address));
}

static bool was_listed_when_stored(const struct value *address)
{
    if (address->kind != VALUE_STATE || address->slot->is_unknown)
        return false;
    FOR_EACH (const struct step, write, address->slot->writes)
        if (outsider_can_reach(write) && outsider_chooses(write->value) &&
            !is_looked_up(write->value, write))
            return false;
    return true;
}

bool call_runs_listed_code(const struct step *step)
{
    const struct call *call = step->call;

    return (!call->ether || *call->name) &&
           !(call->receiver->taint & (FROM_CALLER | FROM_TX_ORIGIN)) &&
           (is_looked_up(call->receiver, step) ||
            was_listed_when_stored(value_plain(call->receiver)));
}
