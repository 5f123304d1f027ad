#include "execution/world/usage.h"

#include "analysis/ir/value.h"
#include "analysis/security/access.h"

struct parameter {
    unsigned position;
    const char *member;
};

static bool is_argument(const struct value *value, const void *context)
{
    return value->kind == VALUE_ARGUMENT &&
           value->position == ((const struct parameter *)context)->position;
}

static bool is_parameter(const struct value *value, const void *context)
{
    const char *member = ((const struct parameter *)context)->member;

    if (!member)
        return is_argument(value, context);
    return value_is_member(value, member) && value_find(value, is_argument, context);
}

static bool is_declared_call(const struct step *step)
{
    return step->kind == STEP_CALL && step->call->kind != CALL_CREATE && *step->call->name &&
           step->call->receiver;
}

static void add_calls_from(GPtrArray *calls, const struct contract *contract,
                           const struct slot *slot)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH (struct step, step, entry->steps)
            if (is_declared_call(step) && value_reading(step->call->receiver, slot))
                g_ptr_array_add(calls, step);
}

GPtrArray *calls_on_parameter(const struct entry *entry, unsigned position, const char *member)
{
    const struct parameter parameter = {position, member};
    GPtrArray *calls = g_ptr_array_new();

    FOR_EACH (struct step, step, entry->steps) {
        if (is_declared_call(step) &&
            value_find(value_plain(step->call->receiver), is_parameter, &parameter))
            g_ptr_array_add(calls, step);
        if (step->kind == STEP_WRITE && step->place->slot && !step->place->slot->is_unknown &&
            value_find(step->value, is_parameter, &parameter))
            add_calls_from(calls, entry->contract, step->place->slot);
    }
    return calls;
}

static bool names_slot(const struct predicate *predicate, const void *slot)
{
    const struct value *authority = predicate_authority(predicate);

    return authority && authority->slot == slot;
}

GPtrArray *entries_reserved_for(const struct entry *entry, unsigned position, const char *member)
{
    const struct parameter parameter = {position, member};
    GPtrArray *reserved = g_ptr_array_new();

    FOR_EACH_STEP (write, STEP_WRITE, entry)
        if (write->place->slot && is_parameter(value_plain(write->value), &parameter))
            FOR_EACH (struct entry, other, entry->contract->entries)
                if (other->kind == ENTRY_EXTERNAL && other->end &&
                    guard_before(other->end, names_slot, write->place->slot))
                    g_ptr_array_add(reserved, other);
    return reserved;
}

const struct value *constant_receiver(const struct step *call)
{
    const struct value *receiver =
        is_declared_call(call) ? value_plain(call->call->receiver) : NULL;

    if (receiver && receiver->kind == VALUE_STATE && receiver->slot->writes)
        FOR_EACH (const struct step, write, receiver->slot->writes)
            if (write->entry->kind == ENTRY_CONSTRUCTOR && value_plain(write->value)->integer)
                return value_is_at_least(value_plain(write->value), 1e6) ? value_plain(write->value)
                                                                         : NULL;
    return value_is_at_least(receiver, 1e6) ? receiver : NULL;
}

GPtrArray *calls_on_constant(const struct contract *contract, const struct value *constant)
{
    GPtrArray *calls = g_ptr_array_new();

    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH (struct step, step, entry->steps) {
            const struct value *receiver = constant_receiver(step);

            if (receiver && integer_compare(*receiver->integer, *constant->integer) == 0)
                g_ptr_array_add(calls, step);
        }
    return calls;
}

bool contract_calls(const struct contract *contract, const char *name)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH (const struct step, step, entry->steps)
            if (is_declared_call(step) && g_str_equal(step->call->name, name))
                return true;
    return false;
}
