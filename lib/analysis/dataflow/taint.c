#include "analysis/dataflow/taint.h"

#include "analysis/ast/type.h"
#include "analysis/ir/value.h"

static bool is_boundary(const struct value *value)
{
    return (value->kind != VALUE_OPERATION && value->kind != VALUE_MERGE) ||
           value_is(value, "balance");
}

/* Whether anything changed. A loop may need several rounds. */
static bool spread_origins(const struct entry *entry)
{
    bool changed = false;

    FOR_EACH (struct value, value, entry->values) {
        unsigned origins = value->origins | (value->stored ? value->stored->origins : 0);
        unsigned influences = value->influences;

        for (unsigned i = 0; i < value->count; i++) {
            origins |= is_boundary(value) ? 0 : value->operands[i]->origins;
            influences |= value->operands[i]->influences;
        }
        influences |= origins | (value->kind == VALUE_STATE ? value->slot->origins : 0);
        changed |= origins != value->origins || influences != value->influences;
        value->origins = origins;
        value->influences = influences;
    }
    return changed;
}

void propagate_taint(const struct contract *contract)
{
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (const struct entry, entry, contract->entries)
            changed |= spread_origins(entry);
        FOR_EACH (struct slot, slot, contract->slots)
            FOR_EACH (const struct step, write, slot->writes)
                slot->origins |= write->value->influences;
    }
}

bool keyed_by(const struct value *place, unsigned origins)
{
    for (unsigned i = 0; i < place->count; i++)
        if (place->operands[i]->origins & origins)
            return true;
    return false;
}

bool keyed_by_address(const struct value *place)
{
    for (unsigned i = 0; i < place->count; i++)
        if (type_is_address(place->operands[i]->type))
            return true;
    return false;
}
