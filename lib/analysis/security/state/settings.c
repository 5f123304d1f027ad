#include "analysis/security/state/settings.h"

#include "analysis/ir/value.h"

bool slot_is_keyed(const struct slot *slot)
{
    while (slot && *slot->key != '[')
        slot = slot->parent;
    return slot != NULL;
}

bool slot_is_switch(const struct slot *slot)
{
    return g_str_equal(slot->type, "bool") && !slot_is_keyed(slot);
}

bool write_is_setting(const struct step *write)
{
    const struct value *value = value_plain(write->value);

    while (value_is(value, OP_MEMBER) || value_is(value, OP_INDEX))
        value = value->operands[0];
    return value->kind == VALUE_ARGUMENT;
}
