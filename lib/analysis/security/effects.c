#include "analysis/security/effects.h"

#include "analysis/ast/type.h"
#include "analysis/dataflow/liveness.h"
#include "analysis/dataflow/tally.h"
#include "analysis/ir/call.h"
#include "analysis/ir/value.h"

#include <string.h>

bool step_is_effect(const struct step *step)
{
    if (step->call)
        return step->call->ether || (step_yields_control(step) && !step->call->is_view);
    return step->kind == STEP_WRITE || step->kind == STEP_DESTROY || step->kind == STEP_UNKNOWN;
}

bool write_debits(const struct step *write)
{
    struct tally tally;

    if (write_tallies(write, &tally))
        return !tally.adds;
    return value_is_number(write->value, 0) && type_bits(write->place->slot->type) &&
           entry_relies_on_slot(write->entry, write->place->slot);
}

bool slot_is_transient(const struct slot *slot)
{
    return slot->variable ? strstr(node_text(slot->variable), " transient ") != NULL
                          : g_str_has_prefix(slot->root->key, "transient ");
}

bool entry_names_caller(const struct entry *entry)
{
    FOR_EACH (const struct value, value, entry->values)
        if (value->taint & (FROM_CALLER | FROM_TX_ORIGIN))
            return true;
    return entry->is_opaque;
}

bool entry_calls_out(const struct entry *entry)
{
    FOR_EACH_STEP (call, STEP_CALL, entry)
        if (step_is_effect(call))
            return true;
    return false;
}
