#include "analysis/ir/hash.h"

#include "analysis/ast/type.h"
#include "analysis/ir/value.h"

#include <stdlib.h>

guint64 hash_mix(guint64 hash, guint64 part)
{
    hash = (hash ^ part) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 29);
}

static guint64 hash_text(guint64 hash, const char *text)
{
    while (*text)
        hash = hash_mix(hash, (guchar)*text++);
    return hash;
}

static guint64 hash_integer(guint64 hash, const struct integer *integer)
{
    for (int i = 0; i < abs(integer->size); i++)
        hash = hash_mix(hash, integer->limbs[i]);
    return hash_mix(hash_mix(hash, (guint64)integer->size), INTEGER_BITS);
}

/* Whether two evaluations may differ although their operands are equal. */
static bool is_volatile(const struct value *value)
{
    switch (value->op) {
    case OP_BALANCE:
    case OP_CODE:
    case OP_CODEHASH:
    case OP_GASLEFT:
    case OP_MSG_GAS:
    case OP_MEMORY:
    case OP_FUNCTION:
    case OP_EITHER:
        return true;
    default:
        return value->kind == VALUE_UNKNOWN || value->kind == VALUE_REPLY ||
               value->kind == VALUE_SUCCESS || value->kind == VALUE_PHI;
    }
}

guint64 value_hash(const struct value *value, bool exact)
{
    enum value_kind kind = value->kind == VALUE_PLACE ? VALUE_STATE : value->kind;
    guint64 hash = hash_mix(kind + 1, GPOINTER_TO_SIZE(value->slot));

    if (kind != VALUE_ARGUMENT)
        hash = hash_text(hash, value->name);
    hash = value->integer ? hash_integer(hash, value->integer) : hash_mix(hash, value->position);
    if (value_is(value, OP_CAST) || (exact && kind == VALUE_OPERATION && type_bits(value->type)))
        hash = hash_text(hash, value->type);
    if (kind == VALUE_UNKNOWN || (value->slot && value->slot->is_unknown) ||
        (exact && is_volatile(value)))
        return hash_mix(hash, GPOINTER_TO_SIZE(value));
    for (unsigned i = 0; i < value->count; i++)
        hash = hash_mix(hash, exact ? value->operands[i]->value_number
                                    : value->operands[i]->loose_number);
    return hash;
}
