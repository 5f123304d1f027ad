#include "analysis/ir/hash.h"

#include "analysis/ast/type.h"
#include "analysis/ast/words.h"
#include "analysis/ir/value.h"

#include <math.h>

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

/* What two evaluations need not agree on, although their operands do. */
static bool is_fleeting(const struct value *value)
{
    if (value->kind == VALUE_OPERATION || value->kind == VALUE_GLOBAL)
        return g_ascii_isalpha(*value->name) &&
               word_among(value->name,
                          "balance code codehash gasleft msg.gas memory function either");
    return value->kind == VALUE_UNKNOWN || value->kind == VALUE_REPLY ||
           value->kind == VALUE_SUCCESS || value->kind == VALUE_PHI;
}

/* The loose number of a value, or if `exact` its value number, but for when its state was read. */
guint64 value_hash(const struct value *value, bool exact)
{
    enum value_kind kind = value->kind == VALUE_PLACE ? VALUE_STATE : value->kind;
    guint64 hash = hash_mix(kind + 1, GPOINTER_TO_SIZE(value->slot));

    if (kind != VALUE_ARGUMENT)
        hash = hash_text(hash, value->name);
    if (fabsl(value->number) < EXACT_BELOW)
        hash = hash_mix(hash, (guint64)(gint64)value->number);
    else
        hash = hash_mix(hash, value->number < 0);
    if (value_is(value, "cast") || (exact && kind == VALUE_OPERATION && type_bits(value->type)))
        hash = hash_text(hash, value->type);
    if (kind == VALUE_UNKNOWN || (value->slot && value->slot->is_unknown) ||
        (exact && is_fleeting(value)))
        return hash_mix(hash, GPOINTER_TO_SIZE(value));
    for (unsigned i = 0; i < value->count; i++)
        hash = hash_mix(hash, exact ? value->operands[i]->value_number
                                    : value->operands[i]->loose_number);
    return hash;
}
