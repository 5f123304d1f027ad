#include "analysis/dataflow/def_use.h"

static void index_access(const struct contract *contract, const struct step *step)
{
    const struct slot *touched = step->place->slot;

    FOR_EACH (struct slot, slot, contract->slots)
        if (slot->root == touched->root && slots_overlap(slot, touched))
            g_ptr_array_add(step->kind == STEP_READ ? slot->reads : slot->writes, (void *)step);
}

void index_storage_uses(const struct contract *contract)
{
    FOR_EACH (const struct entry, entry, contract->entries)
        FOR_EACH (const struct step, step, entry->steps)
            if (step->place)
                index_access(contract, step);
}
