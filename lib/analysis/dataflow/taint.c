#include "analysis/dataflow/taint.h"

#include "analysis/ast/type.h"
#include "analysis/ir/value.h"

/* Whether the direct taint of its operands stops at this value. */
static bool is_boundary(const struct value *value)
{
    return (value->kind != VALUE_OPERATION && value->kind != VALUE_PHI) ||
           value_is(value, OP_BALANCE);
}

/* Whether anything changed. A loop may need several rounds. */
static bool spread_taint(const struct entry *entry)
{
    bool changed = false;

    FOR_EACH (struct value, value, entry->values) {
        unsigned taint = value->taint | (value->stored ? value->stored->taint : 0);
        unsigned transitive_taint = value->transitive_taint;

        for (unsigned i = 0; i < value->count; i++) {
            taint |= is_boundary(value) ? 0 : value->operands[i]->taint;
            transitive_taint |= value->operands[i]->transitive_taint;
        }
        transitive_taint |= taint | (value->kind == VALUE_STATE ? value->slot->taint : 0);
        changed |= taint != value->taint || transitive_taint != value->transitive_taint;
        value->taint = taint;
        value->transitive_taint = transitive_taint;
    }
    return changed;
}

void propagate_taint(const struct contract *contract)
{
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH (const struct entry, entry, contract->entries)
            changed |= spread_taint(entry);
        FOR_EACH (struct slot, slot, contract->slots)
            FOR_EACH (const struct step, write, slot->writes)
                slot->taint |= write->value->transitive_taint;
    }
}

bool keyed_by(const struct value *place, unsigned taint)
{
    for (unsigned i = 0; i < place->count; i++)
        if (place->operands[i]->taint & taint)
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
